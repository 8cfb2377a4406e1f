// The timeline as a picture. An issue is a tall dark mark and a wait is a thin band, so it also
// reads in grey.
#include "base/arithmetic.h"
#include "view/markup.h"
#include "view/palette.h"
#include "view/phrases.h"
#include "view/tracks.h"

// In pixels.
enum { WIDTH = 960, PAD = 20, LEFT = 104, RIGHT = 850, ROW = 14, MARK = 11, BAND = 5, LINE = 22 };
enum { SWATCH = 18, MOST_TICKS = 10, EMPTY_SLOT = 0xe6e6e6 };

typedef struct Picture {
    Text body;
    int y;
    double cycle_width;
    Cycle tick;
} Picture;

static void add_label(Picture *picture, double x, int y, const char *attributes, const char *text) {
    text_printf(&picture->body, "<text x=\"%.1f\" y=\"%d\"%s>", x, y, attributes);
    markup_add(&picture->body, text);
    text_add(&picture->body, "</text>\n");
}

static void add_box(Picture *picture, double x, double width, int height, unsigned colour) {
    text_printf(&picture->body,
                "<rect x=\"%.1f\" y=\"%d\" width=\"%.2f\" height=\"%d\" fill=\"#%06x\"/>\n", x,
                picture->y + (MARK - height) / 2, width, height, colour);
}

static int height_of(Stall stall) {
    return stall == STALL_SELECTED ? MARK : stall == STALL_NOT_SELECTED ? MARK - 2 : BAND;
}

// Issues go on top, and are never too thin to see.
static void add_spans(Picture *picture, const Track *track, Cycle start, bool issues) {
    for (size_t i = 0; i < track->spans.count; i++) {
        const WarpSpan *span = &track->spans.items[i];
        if ((span->stall == STALL_SELECTED) != issues) continue;
        double width = (double)(span->end - span->start) * picture->cycle_width;
        if (issues) width = width > 4 ? width - 1 : width < 1 ? 1 : width;
        add_box(picture, LEFT + (double)(span->start - start) * picture->cycle_width, width,
                height_of(span->stall), stall_look(span->stall).colour);
    }
}

static void add_group(Picture *picture, const Timeline *timeline, Group group) {
    Window window = timeline->recording->window;
    for (const Track *track = group.first; track < group.end; track++, picture->y += ROW) {
        add_label(picture, LEFT - 10, picture->y + MARK - 1, " text-anchor=\"end\" fill=\"#555\"",
                  warp_label(timeline, track->spans.items).text);
        add_spans(picture, track, window.start, false);
        add_spans(picture, track, window.start, true);
    }
    picture->y += 3;
    double width = (double)(window.end - window.start) * picture->cycle_width;
    add_label(picture, LEFT - 10, picture->y + MARK - 1,
              " text-anchor=\"end\" font-weight=\"bold\"", group_label(timeline, group).text);
    add_box(picture, LEFT, width, MARK, EMPTY_SLOT);
    for (const Track *track = group.first; track < group.end; track++)
        add_spans(picture, track, window.start, true);
    Text share = {0};
    text_printf(&share, "%s busy", phrase_pct(group_issue_pct(timeline, group, window)).text);
    add_label(picture, LEFT + width + 10, picture->y + MARK - 1, " font-weight=\"bold\"",
              share.data);
    text_free(&share);
    picture->y += ROW + 6;
}

static void add_axis(Picture *picture, Window window) {
    picture->y -= 7;
    add_label(picture, LEFT - 22, picture->y + 17, " text-anchor=\"end\" fill=\"#555\"", "cycle");
    for (Cycle cycle = round_up(window.start, picture->tick); cycle <= window.end;
         cycle += picture->tick) {
        double x = LEFT + (double)(cycle - window.start) * picture->cycle_width;
        text_printf(&picture->body, "<path d=\"M%.1f %dv5\" stroke=\"#888\"/>\n", x, picture->y);
        add_label(picture, x, picture->y + 17, " text-anchor=\"middle\" fill=\"#555\"",
                  number_grouped(cycle).text);
    }
    picture->y += LINE + 12;
}

static void add_key(Picture *picture, int height, unsigned colour, const char *words) {
    add_box(picture, LEFT, SWATCH, height, colour);
    add_label(picture, LEFT + SWATCH + 8, picture->y + MARK - 1, "", words);
    picture->y += ROW + 3;
}

static void add_legend(Picture *picture, const Legend *legend) {
    for (Stall stall = 0; stall < STALL_COUNT; stall++) {
        if (!legend->cycles[stall]) continue;
        Look look = stall_look(stall);
        Text words = {0};
        text_printf(&words, "%s: the warp %s", look.label, stall_state(stall));
        add_key(picture, height_of(stall), look.colour, words.data);
        text_free(&words);
    }
    add_key(picture, MARK, EMPTY_SLOT, "an empty issue slot: the scheduler issued nothing");
    picture->y -= ROW - MARK;
}

// The least of 1, 2, 5, 10, 20 ... that gives few enough ticks.
static Cycle tick_spacing(Cycle cycles) {
    Cycle power = 1;
    while (5 * power * MOST_TICKS < cycles) power *= 10;
    return power * (power * MOST_TICKS >= cycles ? 1 : 2 * power * MOST_TICKS >= cycles ? 2 : 5);
}

void timeline_svg(const Timeline *timelines, size_t count, Text *out) {
    Cycle longest = 1;
    for (size_t i = 0; i < count; i++)
        longest = max64(longest,
                        timelines[i].recording->window.end - timelines[i].recording->window.start);
    Picture picture = {.y = PAD,
                       .cycle_width = (double)(RIGHT - LEFT) / (double)longest,
                       .tick = tick_spacing(longest)};
    Legend legend = {0};
    for (const Timeline *timeline = timelines; timeline < timelines + count; timeline++) {
        const Recording *recording = timeline->recording;
        add_label(&picture, PAD, picture.y + MARK, " font-size=\"15\" font-weight=\"bold\"",
                  timeline->title);
        picture.y += LINE + 2;
        for (Group group = {0}; group_next(recording, &group);)
            add_group(&picture, timeline, group);
        add_axis(&picture, recording->window);
        legend_count(&legend, recording, recording->window);
    }
    add_legend(&picture, &legend);

    text_printf(out,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"sans-serif\" font-size=\"12\" "
                "fill=\"#1a1a1a\" shape-rendering=\"crispEdges\">\n"
                "<title>What each warp did in each cycle</title>\n"
                "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
                WIDTH, picture.y + PAD, WIDTH, picture.y + PAD, text_string(&picture.body));
    text_free(&picture.body);
}
