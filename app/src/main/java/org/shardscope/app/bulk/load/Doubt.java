package org.shardscope.app.bulk.load;

import java.util.Locale;

/** A way of writing values that can be read in two ways. The answer {@code true} is the first reading. */
public enum Doubt {
    DATES("Dates", "day-first", "03/04/2025 is 3 April", "month-first", "03/04/2025 is 4 March"),
    DECIMALS("Decimals", "point", "1,234 is a thousand and more", "comma", "1,234 is one and a fraction"),
    NULLS("Nulls", "null", "NULL and \\N without quotes are no value", "text", "NULL and \\N are text"),
    BACKSLASHES("Backslashes", "text", "\\t is a backslash and a t", "escape", "\\t is a tab, as mysql writes it"),
    APOSTROPHES(
            "Apostrophes", "keep", "'007 starts with an apostrophe", "drop", "'007 is 007, guarded from a spreadsheet"),
    ZONES("Zones", "utc", "12:00+02:00 is stored as 10:00", "drop", "12:00+02:00 is stored as 12:00"),
    REPEATED(
            "Repeated hour",
            "first",
            "02:30 is before the clocks go back",
            "second",
            "02:30 is after the clocks go back");

    private final String label;
    private final String first;
    private final String firstMeaning;
    private final String second;
    private final String secondMeaning;

    Doubt(String label, String first, String firstMeaning, String second, String secondMeaning) {
        this.label = label;
        this.first = first;
        this.firstMeaning = firstMeaning;
        this.second = second;
        this.secondMeaning = secondMeaning;
    }

    public String label() {
        return label;
    }

    /** Such as {@code --dates}. */
    public String option() {
        return "--" + name().toLowerCase(Locale.ROOT);
    }

    /** The answer as that option takes it. */
    public String word(boolean answer) {
        return answer ? first : second;
    }

    public String meaning(boolean answer) {
        return answer ? firstMeaning : secondMeaning;
    }
}
