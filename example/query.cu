// Joins orders with their customers, and lists the regions that have the most orders.
//
//     example/run query example/orders.csv example/customers.csv
//
// The orders need the columns `customer` and `amount`, and the customers `customer` and `region`.
#include <charconv>
#include <cmath>
#include <iomanip>
#include <iostream>
#include <map>
#include <unordered_map>

#include <dstl/algorithm/gather.hpp>
#include <dstl/algorithm/replace.hpp>
#include <dstl/functional.hpp>
#include <dstl/iterator.hpp>
#include <dstl/join.hpp>
#include <dstl/ragged_vector.hpp>
#include <dstl/string_view.hpp>
#include <dstl/unordered_map.hpp>

#include "csv.hpp"

constexpr std::size_t most_listed = 10;
constexpr const char* no_region = "(unknown customer)";

/// The count, the sum and the largest amount.
using totals = dstl::tuple<long long, double, double>;
using report = std::map<std::string, totals>;

struct tables {
  std::vector<std::string> buyers;
  std::vector<double> amounts;
  std::vector<std::string> customers;
  std::vector<std::string> regions;
};

report with_dstl(const tables& given) {
  const dstl::ragged_vector<char> buyers(given.buyers);
  const dstl::ragged_vector<char> customers(given.customers);
  std::vector<std::string> names = given.regions;
  names.emplace_back(no_region);
  const dstl::ragged_vector<char> regions(names);
  dstl::vector<long long> order;
  dstl::vector<long long> customer;
  dstl::join(dstl::strings(buyers), dstl::strings(customers), order, customer,
             dstl::keep_unmatched);
  dstl::replace(customer, -1LL, std::ssize(given.regions));

  dstl::vector<double> amount(order.size());
  dstl::vector<dstl::string_view> region(order.size());
  dstl::gather(order, given.amounts, amount);
  dstl::gather(customer, dstl::strings(regions), region);

  dstl::unordered_map<dstl::string_view, totals> by_region;
  by_region.accumulate(region,
                       dstl::views::zip(dstl::views::repeat(1, order.size()), amount, amount),
                       dstl::memberwise(dstl::plus<>{}, dstl::plus<>{}, dstl::maximum<>{}));
  report found;
  for (const auto& [name, total] : dstl::to_host(by_region.entries())) found.emplace(name, total);
  return found;
}

report with_std(const tables& given) {
  std::unordered_multimap<std::string, std::string> regions;
  for (std::size_t i = 0; i < given.customers.size(); ++i)
    regions.emplace(given.customers[i], given.regions[i]);
  report found;
  for (std::size_t i = 0; i < given.buyers.size(); ++i) {
    const double amount = given.amounts[i];
    if (!regions.contains(given.buyers[i])) regions.emplace(given.buyers[i], no_region);
    for (auto [match, end] = regions.equal_range(given.buyers[i]); match != end; ++match) {
      auto& [count, sum, largest] = found.try_emplace(match->second, 0, 0, amount).first->second;
      ++count;
      sum += amount;
      largest = std::max(largest, amount);
    }
  }
  return found;
}

/// The sums may differ by rounding, because the GPU adds in another order.
bool agree(const report& a, const report& b, double widest) {
  return std::ranges::equal(a, b, [&](const auto& one, const auto& other) {
    const auto [count, sum, largest] = one.second;
    return one.first == other.first && count == dstl::get<0>(other.second) &&
           largest == dstl::get<2>(other.second) &&
           std::abs(sum - dstl::get<1>(other.second)) <= 1e-9 * widest * static_cast<double>(count);
  });
}

double amount_in(const std::string& field, std::size_t record) {
  double amount = 0;
  const auto [end, error] = std::from_chars(field.data(), field.data() + field.size(), amount);
  if (error != std::errc() || end != field.data() + field.size() || !std::isfinite(amount))
    throw std::runtime_error("in order " + std::to_string(record) + ", the amount '" + field +
                             "' is not a number");
  return amount;
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("give two files: query ORDERS CUSTOMERS");
  const csv_table orders(argv[1]);
  const csv_table customers(argv[2]);
  tables given{
      orders.column("customer"), {}, customers.column("customer"), customers.column("region")};
  double widest = 0;
  for (const std::string& field : orders.column("amount")) {
    given.amounts.push_back(amount_in(field, given.amounts.size() + 1));
    widest = std::max(widest, std::abs(given.amounts.back()));
  }

  const report found = with_dstl(given);
  if (!agree(found, with_std(given), widest)) throw std::logic_error("dstl and std:: disagree");
  std::multimap<long long, const report::value_type*, std::greater<>> by_count;
  for (const auto& group : found) by_count.emplace(dstl::get<0>(group.second), &group);
  std::cout << "   orders         total       largest  region\n"
            << std::fixed << std::setprecision(2);
  for (std::size_t listed = 0; const auto& [count, group] : by_count) {
    if (listed++ == most_listed) break;
    std::cout << std::setw(9) << count << std::setw(14) << dstl::get<1>(group->second)
              << std::setw(14) << dstl::get<2>(group->second) << "  " << group->first << '\n';
  }
} catch (const std::exception& error) {
  std::cerr << "query: " << error.what() << '\n';
  return 1;
}
