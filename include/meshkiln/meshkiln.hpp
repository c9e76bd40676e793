#pragma once

// Everything for importing, processing and writing models.

#include "meshkiln/checks.hpp"
#include "meshkiln/clip_steps.hpp"
#include "meshkiln/details.hpp"
#include "meshkiln/executor.hpp"
#include "meshkiln/file_system.hpp"
#include "meshkiln/flat.hpp"
#include "meshkiln/flatten.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/framing.hpp"
#include "meshkiln/interleave.hpp"
#include "meshkiln/load.hpp"
#include "meshkiln/material_steps.hpp"
#include "meshkiln/merge.hpp"
#include "meshkiln/pose.hpp"
#include "meshkiln/process.hpp"
#include "meshkiln/save.hpp"
#include "meshkiln/scene.hpp"
#include "meshkiln/shapes.hpp"
#include "meshkiln/version.hpp"
#include "meshkiln/vertex_details.hpp"
