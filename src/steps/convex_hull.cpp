#include "steps/convex_hull.hpp"

#include <fmt/core.h>
#include <libqhull_r/libqhull_r.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <new>
#include <string>
#include <vector>

#include "core/budget.hpp"
#include "core/buffer.hpp"
#include "core/platform/null_device.hpp"

namespace meshkiln::step {
namespace {

/// One run of Qhull, which writes its complaints to a file, and to stderr if it is given none.
class HullRun {
 public:
  HullRun(std::span<const Vec3> points, std::string command)
      : coordinates_(3 * points.size()), sink_(std::fopen(platform::null_device, "w")) {
    if (!sink_ || points.size() < 4 || points.size() > INT32_MAX / 3) return;
    // Its rounding grows with the coordinates, so they count from one of the points.
    double* out = coordinates_.data();
    for (const Vec3 point : points) {
      *out++ = double{point.x} - double{points[0].x};
      *out++ = double{point.y} - double{points[0].y};
      *out++ = double{point.z} - double{points[0].z};
    }
    state_.reset(new qhT);
    qh_zero(state_.get(), sink_.get());
    status_ = qh_new_qhull(state_.get(), 3, static_cast<int>(points.size()), coordinates_.data(), 0,
                           command.data(), nullptr, sink_.get());
    if (status_ == qh_ERRmem) throw std::bad_alloc();
  }

  [[nodiscard]] bool ok() const { return status_ == qh_ERRnone; }

  [[nodiscard]] std::vector<std::uint32_t> vertices() const {
    std::vector<std::uint32_t> list;
    for (const vertexT* v = state_->vertex_list; v->next != nullptr; v = v->next) {
      list.push_back(number_of(v));
    }
    return list;
  }

  /// After the option Qt.
  [[nodiscard]] std::vector<std::uint32_t> triangles() const {
    std::vector<std::uint32_t> list;
    for (const facetT* f = state_->facet_list; f->next != nullptr; f = f->next) {
      const setelemT* corners = f->vertices->e;
      const bool flips = f->toporient != 0;
      for (const int k : {flips ? 1 : 0, flips ? 0 : 1, 2}) {
        list.push_back(number_of(static_cast<const vertexT*>(corners[k].p)));
      }
    }
    return list;
  }

 private:
  struct Release {
    void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
    void operator()(qhT* state) const {
      int blocks = 0;
      int bytes = 0;
      qh_freeqhull(state, 0);
      qh_memfreeshort(state, &blocks, &bytes);
      delete state;
    }
  };

  [[nodiscard]] std::uint32_t number_of(const vertexT* vertex) const {
    return static_cast<std::uint32_t>((vertex->point - coordinates_.data()) / 3);
  }

  Buffer<double> coordinates_;
  std::unique_ptr<std::FILE, Release> sink_;
  std::unique_ptr<qhT, Release> state_;
  int status_ = qh_ERRinput;
};

}  // namespace

std::optional<Shell> convex_hull(std::span<const Vec3> points, std::uint32_t max_vertices) {
  checkpoint();
  // Qhull's own: lists of the points outside each facet, and the facets with their ridges.
  const auto memory =
      count_memory(points.size() * 32 + std::min<std::size_t>(points.size(), max_vertices) * 2048);
  std::vector<Vec3> outermost;
  if (points.size() > max_vertices) {
    // Q9 adds the farthest point next, and TA counts those after the first four.
    const HullRun limited(points, fmt::format("qhull Q9 TA{}", max_vertices - 4));
    if (!limited.ok()) return std::nullopt;
    for (const std::uint32_t vertex : limited.vertices()) outermost.push_back(points[vertex]);
    points = outermost;
  }
  const HullRun hull(points, "qhull Qt");
  if (!hull.ok()) return std::nullopt;
  return welded_shell(points, hull.triangles());
}

}  // namespace meshkiln::step
