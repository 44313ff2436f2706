package org.shardscope.app.throttle;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Lengths of time as Vitess's users write them: {@code 250ms}, {@code 90s}, {@code 1h30m}, and also {@code 2d}. */
final class Durations implements ITypeConverter<Duration> {
    private static final Pattern PART = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?)(ms|s|m|h|d)");
    private static final Pattern WHOLE = Pattern.compile("(?:" + PART.pattern() + "){1,5}");
    private static final Map<String, Long> MILLIS =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    static Duration parse(String text) {
        String compact = text.replace(" ", "").toLowerCase(Locale.ROOT);
        if (!WHOLE.matcher(compact).matches()) {
            throw new IllegalArgumentException("'" + text + "' is no length of time. Write 90s, 15m, 1h30m or 2d.");
        }
        Duration total = Duration.ZERO;
        for (Matcher part = PART.matcher(compact); part.find(); ) {
            total = total.plusMillis(new BigDecimal(part.group(1))
                    .multiply(BigDecimal.valueOf(MILLIS.getOrDefault(part.group(2), 0L)))
                    .longValue());
        }
        return total;
    }

    @Override
    public Duration convert(String text) {
        try {
            return parse(text);
        } catch (IllegalArgumentException e) {
            throw new TypeConversionException(e.getMessage());
        }
    }
}
