//! A `bits/stdc++.h` for the compilers that lack it, such as Apple's. Most contest C++ includes that header.

use std::path::Path;

use crate::error::Result;
use crate::files::{self, Existing};

const NAME: &str = "bits/stdc++.h";

/// The headers of the standard library, by the value of `__cplusplus` from which each is there.
const HEADERS: [(u32, &str); 6] = [
    (
        199711,
        "cassert cctype cerrno cfloat climits clocale cmath csetjmp csignal cstdarg cstddef cstdio cstdlib cstring \
         ctime cwchar cwctype algorithm bitset complex deque exception fstream functional iomanip ios iosfwd iostream \
         istream iterator limits list locale map memory new numeric ostream queue set sstream stack stdexcept \
         streambuf string typeinfo utility valarray vector",
    ),
    (
        201103,
        "cfenv cinttypes cstdint array atomic chrono condition_variable forward_list future initializer_list mutex \
         random ratio regex scoped_allocator system_error thread tuple type_traits typeindex unordered_map \
         unordered_set",
    ),
    (201402, "shared_mutex"),
    (201703, "any charconv filesystem memory_resource optional string_view variant"),
    (202002, "bit compare concepts format numbers ranges source_location span version"),
    (202302, "expected flat_map flat_set mdspan print"),
];

/// Whether a compiler's message says that it could not find the header.
pub fn is_missing(message: &str) -> bool {
    message.contains(&format!("'{NAME}' file not found")) || message.contains(&format!("{NAME}: No such file"))
}

/// Writes the header into a folder, which the compiler must then search.
pub fn write(folder: &Path) -> Result<()> {
    let mut text = "#pragma once\n".to_owned();
    for (version, names) in HEADERS {
        // A library may lack some headers of a standard that its compiler supports.
        for name in names.split(' ') {
            text += &format!("#if __cplusplus >= {version}L && __has_include(<{name}>)\n#include <{name}>\n#endif\n");
        }
    }
    files::write(&folder.join(NAME), text, Existing::Replace)
}
