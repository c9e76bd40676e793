#include <algorithm>

#include "core/budget.hpp"
#include "core/parallel.hpp"
#include "core/try.hpp"
#include "formats/gltf/read/parser.hpp"
#include "formats/gltf/read/places.hpp"
#include "formats/gltf/read/primitive.hpp"

namespace meshkiln::gltf::read {
namespace {

struct DracoJob {
  const PrimitiveRecord* record = nullptr;
  std::span<const std::byte> data{};
  std::vector<DracoAttribute> attributes{};
  Location where{};
  /// What the counts in its header come to. Seams may add vertices to those.
  std::uint64_t stated_bytes = 0;
  DracoGeometry geometry{};
};

/// Whether the primitive's accessors hold its data uncompressed as well.
bool has_fallback(const Assembly& file, const PrimitiveRecord& record) {
  return std::ranges::all_of(record.attributes, [&](const NamedIndex& attribute) {
    const AccessorRecord* found = file.accessors.record(attribute.index);
    return found != nullptr && found->view != absent;
  });
}

Result<DracoJob> plan(const Assembly& file, const PrimitiveRecord& record, Location where) {
  const DracoRecord& draco = *record.draco;
  if (!file.buffers.has_view(draco.view)) return fail(no_such("buffer view", draco.view, where));
  // No GPU takes so many, and each is looked up by name.
  if (draco.attributes.size() > UINT8_MAX) {
    return fail(Code::invalid_value, "a primitive has more than 255 Draco attributes", where);
  }
  MESHKILN_TRY(const ViewData view, file.buffers.view(draco.view));
  const DracoCounts counts = draco_counts(view.bytes);
  const std::uint64_t elements = std::max(counts.vertices, counts.corners);
  if (elements > file.most_elements()) {
    return fail(LimitExceeded{"elements", elements, file.most_elements()}, where);
  }

  DracoJob job{.record = &record, .data = view.bytes, .where = std::move(where)};
  std::size_t vertex_size = 0;
  for (const NamedIndex& attribute : draco.attributes) {
    const auto found = std::ranges::find(record.attributes, attribute.name, &NamedIndex::name);
    const AccessorRecord* const accessor =
        found == record.attributes.end() ? nullptr : file.accessors.record(found->index);
    job.attributes.push_back(
        {attribute.index, accessor != nullptr ? accessor->format : StreamFormat()});
    vertex_size += job.attributes.back().format.size();
  }
  // The decoder makes the positions even if none are asked for.
  job.stated_bytes = counts.corners * sizeof(std::uint32_t) +
                     counts.vertices * std::max(vertex_size, sizeof(Vec3));
  return job;
}

Result<void> run(const Assembly& file, std::span<DracoJob> jobs) {
  constexpr std::size_t bytes_worth_a_thread = 32 << 10;
  std::size_t bytes = 0;
  for (const DracoJob& job : jobs) bytes += job.data.size();
  const Executor& executor =
      bytes < bytes_worth_a_thread ? serial_executor() : file.context.executor();
  const auto decode = [&](std::size_t i) -> Result<void> {
    report_progress(parsing_share);
    MESHKILN_TRY(jobs[i].geometry, decode_draco(jobs[i].data, jobs[i].attributes, jobs[i].where));
    return {};
  };
  MESHKILN_CHECK(parallel_try(executor, jobs.size(), decode));
  for (const DracoJob& job : jobs) {
    std::uint64_t made = job.geometry.indices.bytes.size();
    for (const Stream& stream : job.geometry.attributes) made += stream.bytes.size();
    count_decoded(made - std::min(made, job.stated_bytes));
  }
  return {};
}

}  // namespace

Result<DracoResults> decode_draco_primitives(const Assembly& file) {
  std::vector<DracoJob> jobs;
  for (std::size_t m = 0; m < file.document.meshes.size(); ++m) {
    for (std::size_t p = 0; p < file.document.meshes[m].size(); ++p) {
      const PrimitiveRecord& record = file.document.meshes[m][p];
      if (record.draco == nullptr || (!can_decode_draco() && has_fallback(file, record))) continue;
      MESHKILN_TRY(jobs.emplace_back(),
                   plan(file, record, pointer("/meshes/{}/primitives/{}", m, p)));
    }
  }
  std::uint64_t largest = 0;
  for (const DracoJob& job : jobs) {
    count_decoded(job.stated_bytes);
    largest = std::max(largest, job.stated_bytes);
  }
  // The decoder's own copy is not in a `Buffer`, which would count itself.
  reserve_memory(largest);

  // In batches, since all that a job makes is only known afterwards.
  constexpr std::size_t batch = 64;
  for (std::size_t i = 0; i < jobs.size(); i += batch) {
    MESHKILN_CHECK(run(file, std::span(jobs).subspan(i, std::min(batch, jobs.size() - i))));
  }
  DracoResults results;
  for (DracoJob& job : jobs) results[job.record] = std::move(job.geometry);
  return results;
}

}  // namespace meshkiln::gltf::read
