#pragma once

// What the benchmark can time. A mode times its contenders on one file or folder, reports, and
// returns whether that succeeded. It throws `std::invalid_argument` for wrong usage.

#include <cstddef>
#include <string>
#include <vector>

#include "measure.hpp"

namespace meshkiln::bench {

/// Sorted. Throws if there is none.
[[nodiscard]] std::vector<std::string> models_in(const std::string& folder);

/// `path`, with the number and the size of the files.
[[nodiscard]] std::string title_of(const std::string& path, const std::vector<std::string>& files);

/// Loading a file, or all the models in a folder.
[[nodiscard]] bool run_load_mode(const std::string& path, const Settings& settings);

/// A table for each format of the models below a folder, one by one and as a list.
/// An outside program is named FORMAT:NAME, and is given a file that lists the paths.
[[nodiscard]] bool run_corpus_mode(const std::string& folder, const Settings& settings);

/// Prints the longest delay between a request to cancel the load of a file and its return, over
/// `runs` requests and the longest time without a callback. Throws if the file does not load.
void run_cancel_mode(const std::string& path, const Settings& settings);

/// Prints the share of a load that runs outside tasks, and the gain that this and the tasks' sizes
/// allow on 16 cores. Throws if the file does not load.
void run_serial_mode(const std::string& path, const Settings& settings);

/// Prints the size, errors, time and peak memory of a compressed GLB of the file, and of the one
/// that each outside program writes to `{out}`.
[[nodiscard]] bool run_web_mode(const std::string& path, const Settings& settings);

/// Each processing step on a generated mesh of this many triangles, and on one a tenth its size.
/// Throws if a step fails.
void run_steps_mode(std::size_t triangles, const Settings& settings);

/// Cooks each model. For one with skins and clips, it times posing many instances against Assimp's
/// load of it; for any other, the way from its catalog to its buffers against importing it. Last
/// comes opening a generated catalog of 100,000 assets.
[[nodiscard]] bool run_runtime_mode(const std::vector<std::string>& paths,
                                    const Settings& settings);

/// Cooks a model without loss, and with quantised vertices and compressed clips. Prints the sizes
/// and the errors, and times cooking and sampling both ways. Throws if the file does not cook.
[[nodiscard]] bool run_compression_mode(const std::string& path, const Settings& settings);

/// A cold cook of `copies` copies of a project, a cook with nothing changed, and one with one model
/// changed, beside Assimp loading the same models. Then a second checkout with block-compressed
/// textures, cold and from a cache.
[[nodiscard]] bool run_cook_mode(const std::string& folder, unsigned copies,
                                 const Settings& settings);

/// One row for a cold cook of a copy of a project: the size of what it ships, its time and its peak
/// memory. Sources that fail are left out, and counted. Throws if the cook itself fails.
void run_cooked_size_mode(const std::string& folder, const Settings& settings);

/// The error and the speed of each block encoder on these images, as colours and on one thread.
/// Throws if one cannot be decoded.
void run_textures_mode(const std::vector<std::string>& paths, const Settings& settings);

}  // namespace meshkiln::bench
