BUILD ?= build/release
CFLAGS ?= -O2 -g
PROJECT_FLAGS = -std=c11 -Isim -Wall -Wextra -ffp-contract=off -MMD -MP

SOURCES := $(filter-out sim/main.c,$(wildcard sim/*/*.c))
OBJECTS := $(SOURCES:%.c=$(BUILD)/%.o)

$(BUILD)/libsmsim.a: $(OBJECTS)
	$(RM) $@ && $(AR) rcs $@ $^

$(BUILD)/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -c $< -o $@

-include $(OBJECTS:.o=.d)
