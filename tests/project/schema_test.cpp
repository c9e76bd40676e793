// The option table, the schema that comes from it, and the manual must agree.

#include <nlohmann/json.hpp>
#include <regex>

#include "project/settings/settings.hpp"
#include "project/small_project.hpp"
#include "steps/step_table.hpp"

namespace meshkiln::test {
namespace {

using Schema = nlohmann::json;

Schema schema_of_settings() {
  return Schema::parse(run_meshkiln({"schema"}).out).at("properties").at("settings");
}

bool is_accepted(const Schema& settings) {
  return read_project_file(to_bytes(Schema{{"settings", settings}}.dump()), "f").has_value();
}

/// Values at and just beyond the edges of `schema`, each with whether the schema allows it.
std::vector<std::pair<Schema, bool>> probes_of(const Schema& schema) {
  const auto is_a = [&](const char* type) {
    return std::ranges::count(schema.at("type"), Schema(type)) != 0;
  };
  std::vector<std::pair<Schema, bool>> probes{
      {nullptr, is_a("null")}, {true, is_a("boolean")}, {false, is_a("boolean")}};
  for (const Schema& name : schema.value("enum", Schema::array())) probes.emplace_back(name, true);
  probes.emplace_back("word",
                      is_a("string") && !schema.contains("enum") && !schema.contains("pattern"));
  if (schema.contains("minLength")) probes.emplace_back("", false);
  if (schema.contains("pattern")) {
    for (const std::string guid : {"0123abcd-89AB-4def-8123-456789abcdef", "0123abcd89ab"}) {
      probes.emplace_back(guid, std::regex_match(guid, std::regex(schema.value("pattern", ""))));
    }
  }
  if (is_a("integer")) probes.emplace_back(1.5, false);
  for (const auto& [key, outwards] : {std::pair{"minimum", -1.0}, {"maximum", 1.0}}) {
    if (!schema.contains(key)) continue;
    const double edge = schema.at(key);
    probes.emplace_back(edge, true);
    probes.emplace_back(
        edge + outwards * (is_a("integer") ? 1 : std::max(std::abs(edge), 1e-9) / 1000), false);
  }
  for (const char* key : {"exclusiveMinimum", "exclusiveMaximum"}) {
    if (schema.contains(key)) probes.emplace_back(schema.at(key), false);
  }
  if (schema.contains("default")) probes.emplace_back(schema.at("default"), true);
  return probes;
}

void expect_agreement(const Schema& schema, const Schema::json_pointer& at, const Schema& around) {
  for (const auto& [value, is_allowed] : probes_of(schema)) {
    Schema settings = around;
    settings[at] = value;
    EXPECT_EQ(is_accepted(settings), is_allowed) << settings;
  }
  const Schema members = schema.value("properties", Schema::object());
  for (const auto& member : members.items()) {
    // Only `make_layout` knows which of these go together.
    if (schema.contains("required") && member.key() != "set") continue;
    expect_agreement(member.value(), at / member.key(), around);
  }
  if (schema.contains("minItems")) {
    Schema filled = around;
    filled[at] = std::vector<int>(schema.at("minItems").get<std::size_t>());
    expect_agreement(schema.at("items"), at / 0, filled);
  } else if (schema.contains("items")) {
    expect_agreement(schema.at("items"), at / 0, around);
  }
  if (schema.value("additionalProperties", Schema()).is_object()) {
    expect_agreement(schema.at("additionalProperties"), at / "key", around);
  }
}

TEST(Schema, AllowsWhatTheCookAccepts) {
  const Schema settings = schema_of_settings().at("properties");
  const Schema around = Schema::parse(R"({"vertexLayout": [{"attribute": "uv"}]})");

  ASSERT_GT(settings.size(), 18);
  for (const auto& setting : settings.items()) {
    expect_agreement(setting.value(), Schema::json_pointer() / setting.key(), around);
  }
}

TEST(Schema, GivesRangesAndDefaultsAsTheyAreWritten) {
  const Schema settings = schema_of_settings().at("properties");
  const Schema& angle = settings.at("normals").at("properties").at("creaseAngle");

  EXPECT_EQ(angle.at("default"), 60);
  EXPECT_EQ(angle.at("maximum"), 180);
  EXPECT_EQ(settings.at("lods").at("properties").at("maxError").at("default"), 0.05);
  EXPECT_EQ(settings.at("vertexLayout").at("items").at("required"), Schema::array({"attribute"}));
}

/// The first group of each match.
std::set<std::string> all_matches(const std::string& text, const std::string& pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1),
          std::sregex_token_iterator()};
}

/// `line` must give the default of `schema`, and the names and defaults of its options.
void expect_described(const std::string& line, const Schema& schema) {
  const Schema usual = schema.value("default", Schema());
  if (usual.is_number()) {
    std::vector<double> numbers;
    for (const std::string& each : all_matches(line, R"((\d[\d.]*(e-\d+)?))"))
      numbers.push_back(std::stod(each));
    EXPECT_THAT(numbers, testing::Contains(usual.get<double>())) << line;
  } else if (!usual.is_null()) {
    const std::string word = usual.is_string() ? usual.get<std::string>() : usual.dump();
    EXPECT_THAT(line, testing::HasSubstr('`' + word + '`'));
  }
  const Schema members = schema.value("items", schema).value("properties", Schema::object());
  for (const auto& member : members.items()) {
    const std::size_t named = line.find('`' + member.key() + '`');
    ASSERT_NE(named, std::string::npos) << member.key() << " is not in " << line;
    if (!schema.contains("items")) expect_described(line.substr(named), member.value());
  }
}

TEST(Schema, TheManualListsEverySettingWithItsDefault) {
  std::string table = read_file(source_path("docs/pipeline.md"));
  table = table.substr(table.find("| Setting |"));
  table.resize(table.find("\n\n") + 1);
  const Schema settings = schema_of_settings().at("properties");

  std::set<std::string> names;
  for (const auto& setting : settings.items()) names.insert(setting.key());
  ASSERT_EQ(all_matches(table, R"(\n\| `(\w+)` \|)"), names);
  for (const std::string& name : names) {
    const std::size_t start = table.find("\n| `" + name + "` |") + 1;
    expect_described(table.substr(start, table.find('\n', start) - start), settings.at(name));
  }
}

TEST(Schema, EveryOptionOfAStepHasAFlagThatTheHelpAndTheManualName) {
  ProcessOptions options;
  std::set<std::string> flags;
  for (const option::Row& row : step::rows_of(options)) {
    const auto* object = std::get_if<option::Object>(&row.value);
    if (!row.flag.name.empty()) flags.emplace(row.flag.name);
    for (const option::Row& each : object != nullptr ? object->rows(true) : option::Rows{row}) {
      EXPECT_FALSE(each.flag.name.empty()) << row.name << ' ' << each.name;
      flags.emplace(each.flag.name);
    }
  }

  EXPECT_EQ(all_matches(read_file(source_path("docs/processing.md")), "`(--[a-z-]+)`"), flags);
  EXPECT_THAT(all_matches(run_meshkiln({"convert", "--help"}).out, "\n +(--[a-z-]+)"),
              testing::IsSupersetOf(flags));
}

TEST(Schema, AnOverrideTakesEverySettingThatChoosesNoSources) {
  const Schema all = Schema::parse(run_meshkiln({"schema"}).out).at("properties");
  const Schema& item = all.at("overrides").at("items");
  Schema settings = all.at("settings").at("properties");

  EXPECT_EQ(settings.erase("exclude") + settings.erase("assimp"), 2);
  EXPECT_EQ(item.at("properties").at("settings").at("properties"), settings);
  EXPECT_EQ(item.at("properties").at("files").at("type"), Schema::array({"array"}));
  EXPECT_EQ(item.at("required"), Schema::array({"files", "settings"}));
}

TEST(Schema, AProjectFileMayNameIt) {
  const auto read = [](const std::string& text) { return read_project_file(to_bytes(text), "f"); };

  EXPECT_EQ(canonical_text(
                value_of(read(R"({"$schema": "./s.json", "settings": {"weld": true}})")).settings),
            R"({"weld":true})");
  EXPECT_EQ(error_of(read(R"({"$schema": 1})")).where.pointer, "/$schema");
  EXPECT_EQ(error_of(read(R"({"settings": {"$schema": "s.json"}})")).code, Code::unknown_setting);
}

}  // namespace
}  // namespace meshkiln::test
