#include "formats/obj/outline.hpp"

#include <map>

#include "core/budget.hpp"
#include "core/number.hpp"
#include "core/prefetch.hpp"
#include "core/text.hpp"
#include "core/try.hpp"

namespace meshkiln::obj {
namespace {

std::uint32_t smoothing_group(std::string_view name) {
  std::int64_t number = 0;
  if (parse_integer(name.data(), name.data() + name.size(), number) != nullptr) {
    return static_cast<std::uint32_t>(number);
  }
  return name.empty() || equal_ignoring_case(name, "off") ? 0 : 1;
}

class Outliner {
 public:
  explicit Outliner(ReadContext& context) : context_(context) {}

  Result<Outline> run(const Document& document) && {
    for (const std::vector<Statement>& stretch : document.statements) {
      for (const Statement& statement : stretch) prefetch(statement.argument.data());
      for (const Statement& statement : stretch) {
        close_run(statement.place);
        apply(statement.kind, statement.argument);
      }
      MESHKILN_CHECK(check());
    }
    close_run(document.end());
    MESHKILN_CHECK(check());
    return std::move(outline_);
  }

 private:
  Result<void> check() {
    MESHKILN_CHECK(check_limit("nodes", outline_.parts.size(), context_.options().limits.nodes));
    reserve_memory(std::exchange(uncounted_bytes_, 0));
    report_progress(parsed_share);
    return {};
  }

  void apply(Statement::Kind kind, std::string_view name) {
    switch (kind) {
      case Statement::Kind::object:
        outline_.objects.push_back({name});
        uncounted_bytes_ += sizeof(Object) + sizeof(Node);
        parts_.clear();
        group_ = {};
        break;
      case Statement::Kind::group:
        group_ = name;
        break;
      case Statement::Kind::smoothing:
        smoothing_ = smoothing_group(name);
        break;
      case Statement::Kind::material:
        // Blender's way of saying that a face has none.
        material_ = name == "(null)" ? std::string_view() : name;
        material_index_ = {};
        break;
      case Statement::Kind::library:
        if (!name.empty()) outline_.libraries.push_back(name);
        break;
    }
  }

  void close_run(Place end) {
    if (end == begin_) return;
    if (outline_.objects.empty()) outline_.objects.emplace_back();
    const auto [part, is_new] = parts_.try_emplace(group_, outline_.parts.size());
    if (is_new) {
      outline_.objects.back().parts.push_back(part->second);
      outline_.parts.push_back({group_});
      uncounted_bytes_ += sizeof(Part) + sizeof(Node) + sizeof(Mesh);
    }
    std::vector<Run>& runs = outline_.parts[part->second].runs;
    const MaterialIndex material = use_material();
    uncounted_bytes_ += sizeof(Run);
    if (is_new || runs.back().material != material)
      uncounted_bytes_ += sizeof(Primitive) + 3 * sizeof(Attribute);
    runs.push_back({begin_, end, material, smoothing_});
    begin_ = end;
  }

  MaterialIndex use_material() {
    if (material_.empty() || material_index_) return material_index_;
    const auto [entry, is_new] = materials_.try_emplace(
        {std::hash<std::string_view>()(material_), material_}, outline_.materials.size());
    if (is_new) {
      outline_.materials.push_back(material_);
      uncounted_bytes_ += sizeof(Material);
    }
    return material_index_ = MaterialIndex(entry->second);
  }

  ReadContext& context_;
  std::uint64_t uncounted_bytes_ = 0;
  Outline outline_;
  Place begin_;
  std::string_view group_;
  std::string_view material_;
  /// Set once an element has used it.
  MaterialIndex material_index_;
  std::optional<std::uint32_t> smoothing_;
  /// The current object's, by group.
  std::map<std::string_view, std::size_t> parts_;
  /// By hash first, because the names lie all over the file and are slow to reach.
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> materials_;
};

}  // namespace

Result<Outline> outline_of(const Document& document, ReadContext& context) {
  return Outliner(context).run(document);
}

}  // namespace meshkiln::obj
