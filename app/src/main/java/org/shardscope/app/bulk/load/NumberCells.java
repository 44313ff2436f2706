package org.shardscope.app.bulk.load;

import com.google.common.base.CharMatcher;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.regex.Pattern;
import org.shardscope.app.ui.Words;

/** Reads numbers as people and spreadsheets write them, and refuses each that its column would round. */
final class NumberCells {
    private static final String FORM =
            "[+-]?(?=.?\\d)(\\d*|[1-9]\\d{0,2}([%s '’\u00A0\u202F]\\d{3})+)(%s\\d*)?([eE][+-]?\\d{1,4})?";
    private static final Pattern WITH_POINT = Pattern.compile(FORM.formatted(",", "\\."));
    private static final Pattern WITH_COMMA = Pattern.compile(FORM.formatted(".", ","));
    private static final CharMatcher DIGIT = CharMatcher.inRange('0', '9');
    private static final CharMatcher GROUPING = CharMatcher.anyOf(" '’\u00A0\u202F");
    /** From this many digits on, a spreadsheet shows and saves 1.23457E+11. */
    private static final int SHORTENED_DIGITS = 12;

    private final Interpretation readings;
    private final boolean pointIsUsual;

    /** {@code pointIsUsual} unless the file has the semicolons of a place where 1.234 may be a thousand. */
    NumberCells(Interpretation readings, boolean pointIsUsual) {
        this.readings = readings;
        this.pointIsUsual = pointIsUsual;
    }

    /** Most integers are written as a server writes them, and are too short to be out of range. */
    static boolean isPlain(String text, int mostDigits) {
        return text.length() <= mostDigits && text.charAt(0) != '0' && DIGIT.matchesAllOf(text);
    }

    private BigDecimal read(String written) throws BadValue {
        if (DIGIT.matchesAllOf(written)) {
            return new BigDecimal(written);
        }
        // The patterns would take a third of a large file's check.
        int mark = written.indexOf('.');
        if (mark > 0 && written.length() - mark != ".123".length() && DIGIT.countIn(written) == written.length() - 1) {
            readings.witness(Doubt.DECIMALS, true);
            return new BigDecimal(written);
        }
        String text = written.replace('−', '-');
        boolean point = WITH_POINT.matcher(text).matches();
        boolean comma = WITH_COMMA.matcher(text).matches();
        BadValue.unless(point || comma, "is not a number");
        if (point != comma) {
            readings.witness(Doubt.DECIMALS, point);
        } else if (text.indexOf(',') >= 0 || text.indexOf('.') >= 0) {
            point = (pointIsUsual && text.indexOf(',') < 0)
                    ? readings.assume(Doubt.DECIMALS)
                    : readings.ask(Doubt.DECIMALS);
        }
        text = GROUPING.removeFrom(text);
        return new BigDecimal(
                point ? text.replace(",", "") : text.replace(".", "").replace(',', '.'));
    }

    private BigDecimal exact(String text, int decimals) throws BadValue {
        BigDecimal number = read(text);
        BadValue.unless(
                number.scale() >= 0 || number.precision() - number.scale() < SHORTENED_DIGITS,
                "lacks its last digits, as when a spreadsheet has shortened it");
        return withAtMost(decimals, number);
    }

    private static BigDecimal withAtMost(int decimals, BigDecimal number) throws BadValue {
        BigDecimal bare = number.scale() > decimals ? number.stripTrailingZeros() : number;
        if (bare.scale() > decimals) {
            throw new BadValue(
                    decimals == 0
                            ? "is not a whole number"
                            : "would be rounded to " + Words.count(decimals, "decimal"));
        }
        return bare;
    }

    /** TRUE and FALSE are 1 and 0, as they are in SQL. */
    String integer(String text, BigDecimal least, BigDecimal most) throws BadValue {
        BigDecimal number = text.equalsIgnoreCase("true")
                ? BigDecimal.ONE
                : text.equalsIgnoreCase("false") ? BigDecimal.ZERO : exact(text, 0);
        if (number.compareTo(least) < 0 || number.compareTo(most) > 0) {
            throw new BadValue("is not from " + least + " to " + most);
        }
        return number.toPlainString();
    }

    String decimal(String text, int digits, int decimals, boolean unsigned) throws BadValue {
        return within(exact(text, decimals), digits - decimals, unsigned).toPlainString();
    }

    private static BigDecimal within(BigDecimal number, int wholeDigits, boolean unsigned) throws BadValue {
        BadValue.unless(!unsigned || number.signum() >= 0, "is negative");
        if (number.signum() != 0 && number.precision() - number.scale() > wholeDigits) {
            throw new BadValue("has more than " + Words.count(wholeDigits, "digit") + " before the point");
        }
        return number;
    }

    /** Takes a number that the column gives back with the digits that were written. {@code sizes} are those of FLOAT(7,2), if any. */
    String floating(String text, boolean single, List<Integer> sizes, boolean unsigned) throws BadValue {
        BigDecimal number = read(text);
        number = sizes.size() == 2
                ? within(withAtMost(sizes.get(1), number), sizes.get(0) - sizes.get(1), unsigned)
                : within(number, Integer.MAX_VALUE, unsigned);
        double stored = single ? number.floatValue() : number.doubleValue();
        BadValue.unless(Double.isFinite(stored), "is too large");
        String shortest = single ? Float.toString((float) stored) : Double.toString(stored);
        if (!survives(number, stored, shortest)) {
            throw new BadValue("would be rounded to " + shortest);
        }
        String literal = (stored == 0 && text.startsWith("-") && number.signum() == 0 ? "-" : "") + stored;
        return literal.contains("E") ? literal : literal + "E0";
    }

    static boolean survives(BigDecimal number, double stored, String shortest) {
        return new BigDecimal(shortest).compareTo(number) == 0
                || new BigDecimal(stored)
                                .round(new MathContext(
                                        number.stripTrailingZeros().precision()))
                                .compareTo(number)
                        == 0;
    }
}
