// Users' text within HTML, SVG and other XML.
#pragma once
#include "base/text.h"

// Safe between tags and in a quoted attribute. What XML cannot hold, which is most control
// characters and bytes that are not UTF-8, becomes U+FFFD.
void markup_add(Text *out, const char *string);
