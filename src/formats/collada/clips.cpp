#include <algorithm>
#include <cmath>

#include "core/budget.hpp"
#include "core/text.hpp"
#include "core/try.hpp"
#include "formats/collada/addresses.hpp"
#include "formats/collada/channels.hpp"
#include "formats/collada/numbers.hpp"
#include "mesh/tasks.hpp"

namespace meshkiln::collada {
namespace {

/// A clip as the file gives it. Its times are the file's.
struct Take {
  Element element{};
  std::string name{};
  std::vector<Element> channels{};
  std::optional<double> start{};
  std::optional<double> end{};
};

/// Appends the channels in and below each animation, in the file's order.
void collect_channels(std::vector<Element> pending, std::vector<Element>& channels) {
  std::ranges::reverse(pending);
  while (!pending.empty()) {
    const Element element = pending.back();
    pending.pop_back();
    if (kind_of(element) == "channel") channels.push_back(element);
    if (kind_of(element) != "animation") continue;
    for (Element child = element.last_child(); child; child = child.previous_sibling()) {
      count_derived(sizeof(Track));
      pending.push_back(child);
    }
  }
}

/// Animations that set the same value cannot play together, so each repeat starts another take.
Result<std::vector<Take>> implied_takes(const Document& document) {
  const std::vector<Element> animations = document.library("library_animations", "animation");
  std::vector<Element> channels;
  collect_channels(animations, channels);
  std::vector<Take> takes;
  std::map<std::string_view, std::size_t> repeats;
  for (const Element channel : channels) {
    const std::size_t take = repeats[attribute_of(channel, "target")]++;
    if (take == takes.size()) takes.push_back({.element = channel});
    takes[take].channels.push_back(channel);
  }
  if (takes.size() == 1 && animations.size() == 1) {
    takes[0].name = to_utf8(attribute_of(animations[0], "name"));
  }
  return takes;
}

Result<std::vector<Take>> find_takes(Log& log) {
  std::vector<Take> takes;
  for (const Element clip : log.document().library("library_animation_clips", "animation_clip")) {
    std::vector<Element> animations;
    for (const Element instance : clip.children("instance_animation")) {
      animations.push_back(log.follow(instance, "url", "animation"));
    }
    takes.push_back({clip, label_of(clip), {}, number_of(clip, "start"), number_of(clip, "end")});
    collect_channels(std::move(animations), takes.back().channels);
  }
  if (takes.empty()) return implied_takes(log.document());
  return takes;
}

/// The tracks of one prototype or one morph, in one take.
struct Job {
  Address address;
  std::vector<Track> tracks{};
};

/// The last row of a transform is 0 0 0 1, so values there mean that rows were given first.
void mend_transposed(std::vector<Track>& tracks, std::span<const Step> steps) {
  const bool is_transposed = std::ranges::any_of(tracks, [](const Track& track) {
    return track.first >= 12 && track.first < 15 &&
           (!track.curve.is_constant() || *track.curve.value(0) != 0);
  });
  for (Track& track : tracks) {
    const bool is_matrix = track.step < steps.size() && steps[track.step].kind == StepKind::matrix;
    if (is_transposed && is_matrix && track.count == 1)
      track.first = track.first % 4 * 4 + track.first / 4;
  }
}

class ClipBuilder {
 public:
  ClipBuilder(const Hierarchy& hierarchy, const MorphUsers& morph_users, double unit,
              ReadContext& context, Scene& scene, Log& log)
      : hierarchy_(hierarchy),
        morph_users_(morph_users),
        unit_(unit),
        context_(context),
        scene_(scene),
        log_(log),
        sources_(log, context.executor()),
        parents_(parents_of(scene)),
        world_(world_transforms(scene)) {}

  Result<void> add(const Take& take) {
    MESHKILN_TRY(std::vector<Job> jobs, read_jobs(take));
    if (jobs.empty()) return {};
    const double duration = set_times(take, jobs);
    std::vector<std::size_t> sizes;
    sizes.reserve(jobs.size());
    for (const Job& job : jobs) sizes.push_back(cost_of(job));
    std::vector<Result<Baked>> results(jobs.size());
    run_sized(context_.executor(), sizes, TaskKind::serial, [&](std::size_t i) {
      report_progress(0.85f);
      results[i] = bake(jobs[i], duration);
    });

    Clip clip{.name = take.name};
    for (std::size_t i = 0; i < jobs.size(); ++i) {
      MESHKILN_TRY(const Baked baked, std::move(results[i]));
      if (baked.shears) approximated(take, "an animated shear", "translation, rotation and scale");
      if (baked.coarse) approximated(take, "a very long curve", "fewer keys than it needs");
      MESHKILN_CHECK(place(baked, jobs[i].address, take, clip));
    }
    if (clip.channels.empty()) clip.channels.push_back(rest_channel(jobs[0].address));
    scene_.add(std::move(clip));
    return {};
  }

 private:
  void approximated(const Take& take, const char* feature, const char* replacement) {
    log_.warn(take.element, diagnose(FeatureApproximated{feature, replacement}));
  }

  [[nodiscard]] const Prototype& prototype(const Address& address) const {
    return hierarchy_.prototypes()[address.prototype];
  }

  [[nodiscard]] NodeIndex first_node(const Address& address) const {
    return address.weights ? morph_users_.at(address.weights)[0]
                           : hierarchy_.placements()[prototype(address).placements[0]].top;
  }

  [[nodiscard]] const std::vector<Morph>& morphs_of(NodeIndex node) const {
    return scene_[scene_[node].mesh].morphs;
  }

  Result<std::optional<Curve>> curve_of(Element channel) {
    const std::string_view url = attribute_of(channel, "source");
    const Element sampler = log_.document().find(url, "sampler", channel.parent());
    if (!sampler) log_.missing(channel, "sampler", url);
    const auto [entry, is_new] = curves_.try_emplace(sampler);
    if (is_new) {
      MESHKILN_TRY(entry->second, Curve::read(sampler, sources_));
    }
    return entry->second;
  }

  /// Empty, after a warning, if the curve does not fit.
  std::optional<Track> track_of(Element channel, const Address& address, Curve curve) {
    const StepKind kind = address.kind;
    const std::size_t size =
        address.weights ? morphs_of(first_node(address)).size() : size_of(kind);
    const std::size_t width = curve.width();
    // A lone number for a whole rotation is its angle.
    const std::size_t first =
        address.number.value_or(kind == StepKind::rotate && width == 1 ? 3 : 0);
    if (address.number ? first >= size : first + width != size) {
      log_.dropped(channel, "a curve whose values do not fit its target");
      return std::nullopt;
    }
    return Track{std::move(curve), address.step, first, address.number ? 1 : width};
  }

  Result<std::vector<Job>> read_jobs(const Take& take) {
    std::vector<Job> jobs;
    std::map<std::pair<Element, std::size_t>, std::size_t> job_of;
    for (const Element channel : take.channels) {
      const std::optional<Address> address = address_of(channel, hierarchy_, morph_users_, log_);
      if (!address) continue;
      MESHKILN_TRY(const std::optional<Curve> curve, curve_of(channel));
      std::optional<Track> track = curve ? track_of(channel, *address, *curve) : std::nullopt;
      if (!track) continue;
      const auto [entry, is_new] =
          job_of.try_emplace({address->weights, address->prototype}, jobs.size());
      if (is_new) jobs.push_back({*address});
      jobs[entry->second].tracks.push_back(std::move(*track));
    }
    for (Job& job : jobs) {
      if (!job.address.weights) mend_transposed(job.tracks, prototype(job.address).steps);
    }
    return jobs;
  }

  /// Moves the curves to the take's start, and returns its duration.
  static double set_times(const Take& take, std::vector<Job>& jobs) {
    double first = 0;
    double last = -HUGE_VAL;
    for (const Job& job : jobs) {
      for (const Track& track : job.tracks) {
        first = std::min(first, track.curve.first_time());
        last = std::max(last, track.curve.last_time());
      }
    }
    // Keys are floats, so a stated time is rounded in the same way to meet them.
    const double start = static_cast<float>(take.start.value_or(first));
    const double end = take.end > take.start.value_or(first) ? static_cast<float>(*take.end) : last;
    for (Job& job : jobs) {
      for (Track& track : job.tracks) track.curve.start_at(start);
    }
    return std::clamp(end - start, 0.0, 1e30);
  }

  /// Every track and step is evaluated at the keys of all of them.
  [[nodiscard]] std::size_t cost_of(const Job& job) const {
    constexpr std::size_t cost_of_key = 16;
    std::size_t keys = 0;
    for (const Track& track : job.tracks) keys += track.curve.key_count();
    const std::size_t parts = job.address.weights ? morphs_of(first_node(job.address)).size()
                                                  : prototype(job.address).steps.size();
    count_derived(keys * (job.tracks.size() + parts + cost_of_key));
    return keys * cost_of_key;
  }

  [[nodiscard]] Result<Baked> bake(const Job& job, double duration) const {
    const Limits& limits = log_.document().limits();
    const NodeIndex node = first_node(job.address);
    if (job.address.weights) return bake_weights(morphs_of(node), job.tracks, duration, limits);
    double scale = 1;
    if (const NodeIndex parent = parents_[node.value]) {
      scale = length(transform_vector(world_[parent.value], normalize(Vec3{1, 1, 1})));
    }
    const double metres = unit_ * (scale > 1e-6 && scale < 1e6 ? scale : 1);
    return bake_transform(prototype(job.address), job.tracks, duration, metres, limits);
  }

  static Channel held(NodeIndex node, ChannelTarget target, std::vector<float> value) {
    return {.node = node,
            .target = target,
            .times = Array<float>(std::vector<float>{0}),
            .values = Array<float>(std::move(value))};
  }

  /// For a clip in which nothing leaves the rest pose.
  [[nodiscard]] Channel rest_channel(const Address& address) const {
    const NodeIndex node = first_node(address);
    const Vec3 place = scene_[node].transform.translation;
    return held(node, ChannelTarget::translation, {place.x, place.y, place.z});
  }

  /// Gives the channels to every node that stands for the target.
  Result<void> place(const Baked& baked, const Address& address, const Take& take, Clip& clip) {
    const Document& document = log_.document();
    const auto add_for = [&](NodeIndex node) -> Result<void> {
      for (const Channel& channel : baked.channels) {
        clip.channels.emplace_back(channel).node = node;
        keys_ += channel.times.size();
      }
      count_derived(3 * sizeof(Channel));
      return document.check("keys", keys_, document.limits().keys, take.element);
    };
    if (address.weights) {
      const std::size_t morphs = morphs_of(first_node(address)).size();
      for (const NodeIndex node : morph_users_.at(address.weights)) {
        if (morphs_of(node).size() == morphs) MESHKILN_CHECK(add_for(node));
      }
      return {};
    }
    for (const std::size_t number : prototype(address).placements) {
      const Placement& placement = hierarchy_.placements()[number];
      MESHKILN_CHECK(add_for(placement.top));
      if (placement.node != placement.top) {
        clip.channels.push_back(held(placement.node, ChannelTarget::rotation, {0, 0, 0, 1}));
      }
    }
    return {};
  }

  const Hierarchy& hierarchy_;
  const MorphUsers& morph_users_;
  double unit_;
  ReadContext& context_;
  Scene& scene_;
  Log& log_;
  Sources sources_;
  std::vector<NodeIndex> parents_;
  std::vector<Mat4> world_;
  std::map<Element, std::optional<Curve>> curves_;
  std::uint64_t keys_ = 0;
};

}  // namespace

Result<void> add_clips(const Hierarchy& hierarchy, const MorphUsers& morph_users, double unit,
                       ReadContext& context, Scene& scene, Log& log) {
  MESHKILN_TRY(const std::vector<Take> takes, find_takes(log));
  if (takes.empty()) return {};
  ClipBuilder builder(hierarchy, morph_users, unit, context, scene, log);
  for (const Take& take : takes) MESHKILN_CHECK(builder.add(take));
  return {};
}

}  // namespace meshkiln::collada
