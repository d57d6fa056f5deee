// The module's calls that read journals.
#pragma once

#include <nanobind/nanobind.h>

namespace queens::python {

void define_journal_calls(nanobind::module_& module);

}  // namespace queens::python
