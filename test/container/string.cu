#include <sstream>

#include <dstl/flat_set.hpp>
#include <dstl/string.hpp>
#include <dstl/unordered_map.hpp>
#include <dstl/unordered_set.hpp>

#include "support/model.hpp"

namespace test::container_string {

using words = std::vector<std::string>;
using counter = dstl::unordered_map<dstl::string, int>;
using totals = std::unordered_map<std::string, int>;

template <class Views>
words on_host(const Views& views) {
  words all;
  for (const auto& each : dstl::to_host(views)) all.emplace_back(each);
  return all;
}
words lines_of(const dstl::string& text) { return on_host(dstl::lines(text)); }

BOOST_AUTO_TEST_CASE(lines_end_with_lf_or_crlf) {
  BOOST_TEST((lines_of("a\r\n\r\nb") == words{"a", "", "b"}));
  BOOST_TEST((lines_of("a\n") == words{"a"}));
  BOOST_TEST((lines_of("\na\rb\r\r\n\r") == words{"", "a\rb\r", "\r"}));
  BOOST_TEST(lines_of("").empty());
}

BOOST_AUTO_TEST_CASE(a_separator_splits_at_a_whole_sequence) {
  const dstl::string text = "一，丌，，ａ";  // Some of the letters share bytes with the comma.
  BOOST_TEST((on_host(dstl::split(text, dstl::separator("，"))) == words{"一", "丌", "ａ"}));
  BOOST_CHECK_THROW(dstl::separator(""), std::invalid_argument);

  for (const std::string sought : {"a", "aa", "aba", "aaa"}) {
    for (const int n : {0, 2, 600}) {
      std::string letters(n / 2, 'a');
      for (const int x : random_values(n, 3)) letters += x == 0 ? 'b' : 'a';
      words expected;
      for (std::size_t from = 0, to = 0; to != std::string::npos; from = to + sought.size()) {
        to = letters.find(sought, from);
        expected.push_back(letters.substr(from, to - from));
      }
      const dstl::string copy = letters;
      BOOST_TEST(
          (on_host(dstl::split(copy, dstl::separator(sought), dstl::keep_empty)) == expected));
    }
  }
}

BOOST_AUTO_TEST_CASE(string_keys_outlive_the_buffer_that_they_were_read_into) {
  counter counts{{"or", 10}};
  dstl::string buffer = "to be or not to be";
  counts.accumulate(dstl::split(buffer, ' '), dstl::constant_iterator(1));
  buffer.clear();
  buffer += "be it so";
  counts.accumulate(dstl::split(buffer, ' '), dstl::constant_iterator(1));
  buffer = "gone";
  ++counts["new"];
  counter copy = counts;
  counts = counter();
  copy.at("so") = 5;
  BOOST_TEST(
      (dstl::to_host(copy) ==
       totals{{"to", 2}, {"be", 3}, {"or", 11}, {"not", 1}, {"it", 1}, {"so", 5}, {"new", 1}}));
  static_assert(!std::is_constructible_v<dstl::map_view<dstl::string_view, int>, counter&>);
  static_assert(!std::is_constructible_v<dstl::string_view, dstl::string>);
}

BOOST_AUTO_TEST_CASE(a_failed_copy_of_a_key_changes_nothing) {
  counter counts{{"a", 1}};
  const dstl::string text = "a " + dstl::string(5000, 'b');
  const auto keys = dstl::split(text, ' ');
  for (index allowed = 0; counts.size() == 1; ++allowed) {
    allocations_left = allowed;
    try {
      counts.accumulate(keys, dstl::constant_iterator(1));
    } catch (const std::bad_alloc&) {
      allocations_left = -1;
      BOOST_TEST((dstl::to_host(counts) == totals{{"a", 1}}));
    }
    allocations_left = -1;
  }
  BOOST_TEST(std::as_const(counts).at("a") == 2);
}

BOOST_AUTO_TEST_CASE(a_flat_set_of_strings_owns_its_text) {
  dstl::flat_set<dstl::string> names{"oak"};
  {
    const dstl::string text = "yew ash oak ash";
    names.insert_range(dstl::split(text, ' '));
  }
  names.insert("elm");
  BOOST_TEST((on_host(names) == words{"ash", "elm", "oak", "yew"}));
  BOOST_TEST((names.lower_bound("b") - names.begin() == 1));
}

struct is_short {
  DSTL_FN bool operator()(dstl::string_view key, int /*value*/) const { return key.size() < 2; }
};
struct add_length {
  DSTL_FN void operator()(dstl::string_view key, int& value) const {
    value += static_cast<int>(key.size());
  }
};

struct world : modelled {
  using modelled::modelled;
  queued work{};
  dstl::string text;
  std::string model;
  counter counts;
  totals model_counts;

  void append() {
    const std::string word = std::to_string(any_value());
    text += word;
    text += ' ';
    model += word + ' ';
  }
  void take_a_part_of_itself() {
    const int start = below(model.size() + 1);
    const int count = below(20);
    const int how = below(3);
    if (how == 0) text += text.view().substr(start, count), model += model.substr(start, count);
    if (how == 1) text = text.view().substr(start), model = model.substr(start);
    if (how == 2) text.erase(start, count), model.erase(start, count);
  }
  void search() {
    const std::string word = std::to_string(any_value());
    const dstl::string sought = word.c_str();  // NOLINT(readability-redundant-string-cstr)
    expect(text.find(sought) == model.find(word), "find");
    expect((text < sought) == (model < word) && (word >= text) == (word >= model), "<");
    expect((sought.view() == text) == (word == model) && text + sought == model + word, "==");
    expect(counts.erase(sought) == model_counts.erase(word), "erase");
  }
  void count_words() {
    counts.accumulate(dstl::split(text, ' '), dstl::constant_iterator(1));
    std::istringstream in(model);
    for (std::string word; in >> word;) ++model_counts[word];
  }
  void erase_if() {
    expect(dstl::erase_if(counts, is_short{}) ==
               std::erase_if(model_counts, [](const auto& each) { return each.first.size() < 2; }),
           "erase_if");
  }
  void queue_for_each() {
    dstl::for_each(on_either(work), counts, add_length{});
    for (auto& [key, value] : model_counts) value += static_cast<int>(key.size());
  }
  void copy_and_move() {
    dstl::string copy = text;
    text = std::move(copy);
    counts = counter(counts);
  }
  // NOLINTNEXTLINE(readability-make-member-function-const): a step is not const.
  void compare() {
    std::ostringstream printed;
    printed << text;
    expect(printed.str() == model, "the text");
    expect(dstl::to_host(counts) == model_counts, "the map");
  }
};

BOOST_AUTO_TEST_CASE(a_string_and_a_map_of_strings_follow_their_models) {
  follow_model<world>({MODEL_STEP(append), MODEL_STEP(append), MODEL_STEP(take_a_part_of_itself),
                       MODEL_STEP(search), MODEL_STEP(count_words), MODEL_STEP(erase_if),
                       MODEL_STEP(queue_for_each), MODEL_STEP(copy_and_move), MODEL_STEP(compare)});
}

struct is_member {
  dstl::set_view<int> set;
  DSTL_FN bool operator()(int key) const { return set.contains(key + 1); }
};

BOOST_AUTO_TEST_CASE(a_hash_set_erases_by_predicate_and_its_view_can_be_assigned_later) {
  dstl::unordered_set<int> set{-1, -2, 1, 2};  // The negative keys have slots of their own.
  dstl::unordered_set<int> other{0, 2};
  is_member next_is_member;
  next_is_member.set = other;
  BOOST_TEST(dstl::erase_if(set, next_is_member) == 2U);
  BOOST_TEST((dstl::to_host(set) == std::unordered_set{-2, 2}));
}

BOOST_AUTO_TEST_CASE(the_copy_of_a_set_of_strings_owns_its_text) {
  const std::vector<std::string> copy = dstl::to_host(dstl::flat_set<dstl::string>{"b", "a"});
  BOOST_TEST(same(copy, {"a", "b"}));
}

}  // namespace test::container_string
