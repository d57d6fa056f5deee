#include "host/search/record.hpp"

#include <sstream>

#include "host/search/bytes.hpp"

namespace queens {

void for_each_result(const Record& record, const std::function<void(const Delivery&)>& visit) {
  ByteReader reader(record.tallies);
  for (std::uint64_t unit = record.unit; unit < record.unit + record.units; ++unit) {
    visit({{unit, record.part.value_or(0)}, reader.tally()});
  }
}

std::vector<std::string> devices_of(const std::string& sources) {
  std::vector<std::string> devices;
  std::istringstream words(sources);
  for (std::string source; words >> source;) devices.push_back(source.substr(0, source.rfind('@')));
  return devices;
}

void add_units_by_device(const Records& records, std::map<std::string, std::uint64_t>& units) {
  for (const Record& record : records) {
    for (const std::string& device : devices_of(record.sources)) units[device] += record.part ? 0 : record.units;
  }
}

}  // namespace queens
