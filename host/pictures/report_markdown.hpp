// A referee's report as Markdown.
#pragma once

#include <string>

#include "queens/report.hpp"

namespace queens {

std::string report_markdown(const RefereeReport& report);

}  // namespace queens
