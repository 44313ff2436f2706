package org.shardscope.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** Compares integers and decimals as their digits, without parsing them. Leading and trailing zeros do not count. */
final class DecimalText {
    private DecimalText() {}

    static int compare(byte[] a, int aStart, int aEnd, byte[] b, int bStart, int bEnd) {
        int aFirst = firstDigit(a, aStart, aEnd);
        int bFirst = firstDigit(b, bStart, bEnd);
        int aPoint = point(a, aFirst, aEnd);
        int bPoint = point(b, bFirst, bEnd);
        int aLast = significantEnd(a, aPoint, aEnd);
        int bLast = significantEnd(b, bPoint, bEnd);
        int aSign = aFirst == aLast ? 0 : a[aStart] == '-' ? -1 : 1;
        int bSign = bFirst == bLast ? 0 : b[bStart] == '-' ? -1 : 1;
        if (aSign != bSign) {
            return Integer.compare(aSign, bSign);
        }
        int byWholeDigits = Integer.compare(aPoint - aFirst, bPoint - bFirst);
        return aSign * (byWholeDigits != 0 ? byWholeDigits : Arrays.compare(a, aFirst, aLast, b, bFirst, bLast));
    }

    static String canonical(byte[] text, int start, int end) {
        int first = firstDigit(text, start, end);
        int last = significantEnd(text, point(text, first, end), end);
        String digits = new String(text, first, last - first, ISO_8859_1);
        return text[start] == '-' && !digits.isEmpty() ? "-" + digits : digits;
    }

    private static int firstDigit(byte[] text, int start, int end) {
        int at = start;
        while (at < end && (text[at] == '0' || text[at] == '-')) {
            at++;
        }
        return at;
    }

    private static int point(byte[] text, int start, int end) {
        int at = start;
        while (at < end && text[at] != '.') {
            at++;
        }
        return at;
    }

    private static int significantEnd(byte[] text, int point, int end) {
        int at = end;
        while (at > point && (text[at - 1] == '0' || text[at - 1] == '.')) {
            at--;
        }
        return at;
    }
}
