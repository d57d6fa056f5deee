#include "host/run/record.hpp"

#include <sstream>

namespace queens {

std::vector<std::string> devices_of(const std::string& sources) {
  std::vector<std::string> devices;
  std::istringstream words(sources);
  for (std::string source; words >> source;) devices.push_back(source.substr(0, source.rfind('@')));
  return devices;
}

}  // namespace queens
