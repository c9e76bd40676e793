#include "input/project_search.hpp"

#include <utility>

namespace meshkiln {
namespace {

thread_local ProjectSearch* innermost_project_search = nullptr;

}  // namespace

ProjectSearch::ProjectSearch() : outer_(std::exchange(innermost_project_search, this)) {}

ProjectSearch::~ProjectSearch() { innermost_project_search = outer_; }

ProjectSearch* ProjectSearch::current() { return innermost_project_search; }

}  // namespace meshkiln
