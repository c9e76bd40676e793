#include "formats/usd/layer/tokens.hpp"

#include "core/budget.hpp"

namespace meshkiln::usd {

Tokens::Tokens() {
  by_text_.reserve(4 * known_words.size());
  for (const std::string_view word : known_words) add(word);
}

Token Tokens::intern(std::string_view text) {
  constexpr std::size_t bytes_per_token = 128;
  if (const Token known = find(text); known != Token::empty || text.empty()) return known;
  reserve_memory(text.size() + bytes_per_token);
  return add(copies_.emplace_back(text));
}

Token Tokens::add(std::string_view text) {
  const auto token = static_cast<Token>(texts_.size());
  by_text_.emplace(text, token);
  texts_.push_back(text);
  return token;
}

Token Tokens::find(std::string_view text) const {
  const auto found = by_text_.find(text);
  return found == by_text_.end() ? Token::empty : found->second;
}

}  // namespace meshkiln::usd
