package org.shardscope.engine.gateway.schema;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** A value of Vitess's {@code ddl_strategy}, such as {@code vitess --postpone-completion}. */
public record DdlStrategy(String name, List<String> flags) {
    public static final String POSTPONE_LAUNCH = "postpone-launch";
    public static final String POSTPONE_COMPLETION = "postpone-completion";
    public static final String ALLOW_CONCURRENT = "allow-concurrent";

    private static final Set<String> NAMES = Set.of("direct", "vitess", "online", "mysql");

    /** The last of these only tune how Vitess gets to the same table, and have no effect here. */
    private static final Set<String> FLAGS = Set.of(
            POSTPONE_LAUNCH,
            POSTPONE_COMPLETION,
            ALLOW_CONCURRENT,
            "prefer-instant-ddl",
            "fast-range-rotation",
            "analyze-table",
            "cut-over-threshold",
            "retain-artifacts");

    /** Refuses a strategy or a flag that the engine does not have. */
    public static DdlStrategy parse(String text) {
        List<String> words = Splitter.onPattern("\\s+").omitEmptyStrings().splitToList(text.toLowerCase(Locale.ROOT));
        String name = words.isEmpty() ? "direct" : words.getFirst();
        if (!NAMES.contains(name)) {
            throw new SqlError(
                    ErrorCode.WRONG_VALUE_FOR_VARIABLE,
                    "Variable 'ddl_strategy' can't be set to the value of '%s'".formatted(text));
        }
        List<String> flags = words.stream()
                .skip(1)
                .map(word -> word.replaceFirst("^--?", ""))
                .toList();
        for (String flag : flags) {
            if (name.equals("direct")
                    || !FLAGS.contains(flag.replaceFirst("^(cut-over-threshold|retain-artifacts)=.*", "$1"))) {
                throw SqlError.unsupported("--%s with the ddl_strategy %s".formatted(flag, name));
            }
        }
        return new DdlStrategy(name, flags);
    }

    /** Whether a statement runs at once, with its client waiting, rather than as a migration. */
    public boolean direct() {
        return name.equals("direct");
    }

    public boolean has(String flag) {
        return flags.contains(flag);
    }

    public String options() {
        return String.join(" ", flags.stream().map(flag -> "--" + flag).toList());
    }

    @Override
    public String toString() {
        return (name + " " + options()).strip();
    }
}
