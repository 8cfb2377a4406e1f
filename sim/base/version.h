// The release's version. The Makefile reads it from here.
#pragma once

#define SMSIM_VERSION "0.2.0"
