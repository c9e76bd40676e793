#pragma once

// What the manual's fragments take for granted: the reader's own variables and functions.

#include <iostream>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "meshkiln/meshkiln.hpp"
#include "meshkiln/project/cook.hpp"
#include "meshkiln/runtime/runtime.hpp"

namespace given {

using namespace meshkiln;
using namespace meshkiln::runtime;

extern Result<Model> model;
extern Scene scene;
extern Primitive primitive;
extern Result<Registry> registry;
extern Result<Instance> hero;
extern Guid guid;
extern Guid dance_guid;
extern float seconds;
extern ThreadExecutor jobs;

Result<Scene> read_mine(ReadContext& context);
void request(const std::string& path);
void log(const std::string& line);
void upload(const std::vector<float>& vertices, const std::vector<std::uint32_t>& indices);
unsigned create_texture(const TextureAsset& texture);
void draw(const Primitive& part, MaterialIndex material, const Mat4& world);
void render(const auto&... what);

}  // namespace given
