#include <random>

#include "formats/gltf/fixture.hpp"

namespace meshkiln::test {
namespace {

std::string outcome_of(const std::string& json, const std::string& binary) {
  const Result<Model> model = try_load({{"a.glb", to_glb_file(json, binary)}});
  if (!model) return std::string(name_of(model.error().code)) + model.error().where.pointer;
  std::string outcome;
  for (const Diagnostic& warning : model->warnings) outcome += to_string(warning);
  if (model->scene.clips.empty()) return outcome;
  for (const Channel& channel : model->scene.clips[0].channels) {
    outcome += testing::PrintToString(
        std::tuple(channel.node.value, static_cast<int>(channel.target),
                   static_cast<int>(channel.interpolation), channel.times, channel.values));
  }
  return outcome;
}

// A space before each colon keeps an object from the quick path.
TEST(GltfUsualRecords, GiveWhatTheGeneralParserGivesEvenIfDamaged) {
  const std::string head =
      R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":32}],"nodes":[{},{}],)";
  const std::string records =
      R"("bufferViews":[{"buffer":0,"byteLength":8,"target":34962},)"
      R"({"buffer": 0,"byteOffset":8,"byteLength":24,"byteStride":12}],"accessors":[)"
      R"({"bufferView":0,"componentType":5126,"count":2,"type":"SCALAR","min":[0],"max":[1e0]},)"
      R"({"bufferView":1,"byteOffset":0,"componentType":5126,"count":2,"type":"VEC3"}],)"
      R"("animations":[{"samplers":[{"input":0,"output":1,"interpolation":"STEP"}],)"
      R"("channels":[{"sampler":0,"target":{"node":1,"path":"scale"}}])";
  const std::string tail = "}]}" + std::string(64, ' ');
  const std::string binary = bytes_of<float>({0, 1, 1, 2, 3, 4, 5, 6});
  EXPECT_EQ(outcome_of(head + records + tail, binary), "(1, 2, 0, { 0, 1 }, { 1, 2, 3, 4, 5, 6 })");

  std::mt19937 random(1);
  const std::size_t first = records.find('{');
  for (int round = 0; round < 1000; ++round) {
    std::string damaged = records;
    const std::size_t at = first + random() % (records.size() - first);
    if (records[at] == '"' || records[at] == ':') continue;
    damaged.replace(at, random() % 2, 1, "019.e-, ]}x"[random() % 11]);
    const std::string general = replaced_all(damaged, "\":", "\" :");
    ASSERT_EQ(outcome_of((head + damaged).append(tail), binary),
              outcome_of((head + general).append(tail), binary))
        << damaged;
  }
}

}  // namespace
}  // namespace meshkiln::test
