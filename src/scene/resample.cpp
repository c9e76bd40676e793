#include "scene/resample.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/budget.hpp"
#include "core/try.hpp"
#include "scene/samples.hpp"

namespace meshkiln {
namespace {

/// A time to make a key at, and the time whose value it takes.
struct Stop {
  double time;
  double source;
};

/// What a key counts as in a limit. Each is worked out from every curve, so many curves count as
/// many numbers do.
std::size_t key_size(const Signal& signal) {
  return (std::max({signal.width, signal.curves.size(), std::size_t{1}}) + 3) / 4;
}

void sort_and_merge(std::vector<Knot>& knots) {
  if (!std::ranges::is_sorted(knots, {}, &Knot::time)) std::ranges::sort(knots, {}, &Knot::time);
  // Exporters round key times, so that curves miss each other by a tick.
  std::size_t last = 0;
  for (const Knot& knot : knots) {
    if (knot.time - knots[last].time > 1e-7) {
      knots[++last] = knot;
    } else if (knot.jumps) {
      knots[last] = knot;
    }
  }
  knots.resize(last + 1);
}

/// Where the curves bend. `complete` is false if repeated keys were left out.
Result<std::vector<Knot>> find_knots(const Signal& signal, double duration, std::uint64_t most_keys,
                                     bool& complete) {
  constexpr std::size_t most_unmerged = 1 << 18;
  std::vector<Knot> knots{{0, false}};
  std::size_t merged = 0;
  const void* last_identity = nullptr;
  for (const KeyedCurve* curve : signal.curves) {
    const void* identity = curve->knot_identity();
    if (curve->is_constant() || (identity != nullptr && identity == last_identity)) continue;
    last_identity = identity;
    complete = curve->append_knots(duration, most_added_keys, knots) && complete;
    if (knots.size() < 2 * merged + most_unmerged) continue;
    checkpoint();
    sort_and_merge(knots);
    merged = knots.size();
    MESHKILN_CHECK(check_limit("keys", merged * key_size(signal), most_keys));
  }
  knots.push_back({duration, false});
  sort_and_merge(knots);
  return knots;
}

/// A jump becomes a very short ramp. The value at the knot holds for a moment on both sides, so
/// that a player finds it although its clock rounds.
std::vector<Stop> find_stops(const std::vector<Knot>& knots, double duration) {
  std::vector<Stop> stops;
  stops.reserve(knots.size());
  for (std::size_t i = 0; i < knots.size(); ++i) {
    const double time = knots[i].time;
    const bool is_first = i == 0;
    const bool is_last = i + 1 == knots.size();
    if (is_first) stops.push_back({0, time});
    if (knots[i].jumps) {
      const double before = is_first ? 0 : std::min(ramp_at(time), (time - knots[i - 1].time) / 5);
      const double after = is_last ? 0 : std::min(ramp_at(time), (knots[i + 1].time - time) / 5);
      if (!is_first)
        stops.insert(stops.end(), {{time - 2 * before, time - 2 * before}, {time - before, time}});
      if (!is_last)
        stops.insert(stops.end(), {{time + after, time}, {time + 2 * after, time + 2 * after}});
    } else if (!is_first && !is_last) {
      stops.push_back({time, time});
    }
    if (is_last && !is_first) stops.push_back({duration, time});
  }
  return stops;
}

/// Samples every stop, and between them as many frames as straight lines need.
class Refiner {
 public:
  Refiner(const Signal& signal, double frame)
      : signal_(signal),
        frame_(frame),
        key_size_(key_size(signal)),
        probe_(signal.width),
        guess_(signal.width) {}

  /// Empty if it takes too many keys.
  Samples run(const std::vector<Stop>& stops, std::size_t most_added) {
    Samples done{.width = signal_.width};
    done.times.reserve(stops.size());
    done.values.reserve(stops.size() * signal_.width);
    Samples waiting{.width = signal_.width};
    std::size_t added = 0;
    for (const Stop& stop : stops) {
      if (done.times.empty() || frames_between(done.times.back(), stop.time).empty()) {
        sample(done, stop);
        continue;
      }
      for (sample(waiting, stop); !waiting.times.empty();) {
        if (const std::optional<double> split = find_split(done, waiting)) {
          if (++added > most_added) return {};
          sample(waiting, {*split, *split});
        } else {
          done.take_last_of(waiting);
        }
      }
    }
    return done;
  }

 private:
  struct Frames {
    double first;
    double last;
    [[nodiscard]] bool empty() const { return first > last; }
  };

  [[nodiscard]] Frames frames_between(double from, double to) const {
    constexpr double margin = 1e-3;
    return {std::ceil(from / frame_ + margin), std::floor(to / frame_ - margin)};
  }

  void sample(Samples& samples, Stop stop) {
    constexpr std::size_t work_between_checks = 1 << 12;
    if ((work_ += key_size_) >= work_between_checks) {
      work_ = 0;
      checkpoint();
    }
    samples.times.push_back(stop.time);
    samples.values.resize(samples.values.size() + signal_.width);
    signal_.evaluate(stop.source, samples.last());
  }

  /// A frame in the middle, if the line between the last samples of both strays too far.
  std::optional<double> find_split(Samples& done, Samples& waiting) {
    const double from = done.times.back();
    const double to = waiting.times.back();
    const Frames frames = frames_between(from, to);
    if (frames.empty()) return std::nullopt;
    const auto frame_at = [&](double share) {
      return frame_ * std::round(frames.first + share * (frames.last - frames.first));
    };
    // Uneven, so that whole turns and cycles cannot slip between the probes.
    double probed = from;
    for (const double share : {0.0, 0.211, 0.487, 0.773, 1.0}) {
      const double time = frame_at(share);
      if (time == probed) continue;
      probed = time;
      signal_.evaluate(time, probe_.data());
      interpolate(signal_, done.last(), waiting.last(), (time - from) / (to - from), guess_.data());
      // The rest of the tolerance is for the frames between probes, and for thinning.
      if (distance(signal_, probe_.data(), guess_.data()) > signal_.tolerance * 0.4) {
        const double middle = frame_at(0.5);
        return middle > from && middle < to ? std::optional(middle) : std::nullopt;
      }
    }
    return std::nullopt;
  }

  const Signal& signal_;
  double frame_;
  std::size_t key_size_;
  std::size_t work_ = 0;
  std::vector<double> probe_;
  std::vector<double> guess_;
};

}  // namespace

Result<Keys> resample(const Signal& signal, Timeline timeline, std::uint64_t most_keys) {
  bool exact = true;
  const bool is_constant = std::ranges::all_of(signal.curves, &KeyedCurve::is_constant);
  std::vector<Stop> stops{{0, 0}};
  if (!is_constant) {
    MESHKILN_TRY(const auto knots, find_knots(signal, timeline.duration, most_keys, exact));
    stops = find_stops(knots, timeline.duration);
  }
  const std::size_t size = key_size(signal);
  MESHKILN_CHECK(check_limit("keys", stops.size() * size, most_keys));

  const auto most_added = std::min<std::uint64_t>(most_added_keys, most_keys / size);
  Samples samples = Refiner(signal, timeline.frame).run(stops, most_added);
  if (samples.times.empty()) {
    MESHKILN_CHECK(check_limit("keys", (most_added + 1) * size, most_keys));
    const double stride = std::ceil(timeline.duration / timeline.frame / most_added_keys);
    samples = Refiner(signal, timeline.frame * stride).run(stops, SIZE_MAX);
    exact = false;
  }
  Keys keys = thin_out(signal, samples);
  keys.coarse = !exact;
  return keys;
}

}  // namespace meshkiln
