#pragma once

// What the binary and the text syntax have in common: a tree of named records with values.
// The tree points into the file, and values are decoded only when they are asked for.

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "core/budget.hpp"
#include "core/code_page.hpp"
#include "core/parallel.hpp"
#include "formats/fbx/syntax/entries.hpp"
#include "formats/fbx/syntax/values.hpp"
#include "meshkiln/bytes.hpp"
#include "meshkiln/format.hpp"
#include "meshkiln/limits.hpp"
#include "meshkiln/result.hpp"

namespace meshkiln::fbx {

class Document;

/// A record of a document, or none. None has no name, values or children.
class Record {
 public:
  class Iterator;

  Record() = default;
  Record(const Document& document, const Entry& entry) : document_(&document), entry_(&entry) {}

  explicit operator bool() const { return document_ != nullptr; }
  [[nodiscard]] const Document& document() const { return *document_; }
  [[nodiscard]] std::string_view name() const;
  /// The values as they are stored.
  [[nodiscard]] std::string_view encoded() const;
  [[nodiscard]] Values values() const;
  /// The first value.
  [[nodiscard]] Value value() const { return values().next(); }

  /// Notes that its numbers are being read, and returns whether they have been before.
  [[nodiscard]] bool mark_as_read() const {
    return entry_->was_read.exchange(true, std::memory_order_relaxed);
  }

  /// The first child with this name, or none.
  [[nodiscard]] Record operator[](std::string_view child) const;
  /// Over the children.
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;

  /// A byte offset, which `Document::locate` turns into a line for a text file.
  [[nodiscard]] Location where() const;

  /// Records a warning about this record, which must not be none. Safe on any thread.
  template <Detail T>
  void warn(T detail, std::uint64_t count = 1) const {
    warn(diagnose(std::move(detail)), count);
  }
  void warn(Code code, std::string message, std::uint64_t count = 1) const;
  void warn(Diagnostic warning, std::uint64_t count) const;

 private:
  const Document* document_ = nullptr;
  const Entry* entry_ = nullptr;
};

class Document {
 public:
  explicit Document(ReadContext& context)
      : bytes_(context.bytes()), context_(context), entries_(bytes_.size()) {}

  /// Finds the records, in whichever syntax the file has.
  [[nodiscard]] Result<void> parse();

  /// Its children are the file's top records.
  [[nodiscard]] Record root() const { return {*this, root_}; }
  [[nodiscard]] Syntax syntax() const { return syntax_; }
  /// Such as 7400.
  [[nodiscard]] std::int64_t version() const { return version_; }
  [[nodiscard]] const Limits& limits() const { return context_.options().limits; }
  [[nodiscard]] bool wants_local_origins() const { return context_.options().local_origins; }
  /// A small file gets no threads, because starting them takes longer than it saves.
  [[nodiscard]] const Executor& executor() const;

  /// These take memory within the file.
  [[nodiscard]] Location where(const char* at) const;
  [[nodiscard]] Bytes share(std::string_view part) const;

  /// A string value as UTF-8, without the escapes of the text syntax. Safe on any thread.
  [[nodiscard]] std::string decode(std::string_view text) const;

  /// Safe on any thread.
  void warn(Diagnostic warning) const;
  /// The warnings in the file's order, whichever thread raised them first, and located.
  [[nodiscard]] std::vector<Diagnostic> take_warnings();
  /// Gives a diagnostic about a text file its line in place of its offset.
  [[nodiscard]] Diagnostic locate(Diagnostic diagnostic) const;

 private:
  Result<void> parse_as_binary();
  Result<void> parse_as_text();

  Bytes bytes_;
  const ReadContext& context_;
  Syntax syntax_ = Syntax::text;
  std::int64_t version_ = 0;
  EntryStore entries_;
  Entry root_;
  const CodePage* page_ = find_code_page(context_.options().encoding);
  /// Whether even strings that pass for UTF-8 are in it, as short ones can by chance.
  bool is_all_in_page_ = false;
  mutable std::mutex mutex_;
  /// The first string of the file that was decoded without its code page.
  mutable std::string_view foreign_text_;
  mutable std::vector<Diagnostic> warnings_;
};

class Record::Iterator {
 public:
  Iterator(const Document* document, const Entry* entry) : document_(document), entry_(entry) {}

  Record operator*() const { return {*document_, *entry_}; }
  Iterator& operator++() {
    entry_ = entry_->next;
    return *this;
  }
  bool operator==(const Iterator& other) const { return entry_ == other.entry_; }

 private:
  const Document* document_;
  const Entry* entry_;
};

inline std::string_view Record::name() const { return *this ? entry_->name() : std::string_view(); }
inline std::string_view Record::encoded() const {
  return *this ? entry_->values : std::string_view();
}
inline Values Record::values() const {
  return *this ? Values(encoded(), document_->syntax()) : Values();
}
inline Record::Iterator Record::begin() const {
  return {document_, *this ? entry_->first_child : nullptr};
}
inline Record::Iterator Record::end() const { return {document_, nullptr}; }

inline Record Record::operator[](std::string_view child) const {
  for (const Record record : *this) {
    if (record.name() == child) return record;
  }
  return {};
}

/// About how many bytes the file spends on an object, as a measure of the work of reading it.
[[nodiscard]] std::size_t stored_size(Record object);

/// Whether the first bytes are surely those of an FBX file.
[[nodiscard]] bool looks_like_fbx(std::span<const std::byte> file);

}  // namespace meshkiln::fbx
