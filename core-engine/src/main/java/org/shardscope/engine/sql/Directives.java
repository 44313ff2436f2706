package org.shardscope.engine.sql;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Explain;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.Statement.Vexplain;

/** The {@code vt+} comments after a statement's first word: NAME or NAME=value, with names in upper case. */
public record Directives(Map<String, String> values) {
    static final String PREFIX = "/*vt+";

    private static final Directives NONE = new Directives(Map.of());
    private static final Pattern ENTRY = Pattern.compile("([^\\s=]+)(?:=(?:\"([^\"]*)\"|(\\S*)))?");

    public Directives {
        values = Map.copyOf(values);
    }

    public static Directives of(Statement statement) {
        List<String> comments = comments(statement);
        if (comments.isEmpty()) {
            return NONE;
        }
        Map<String, String> values = new HashMap<>();
        for (String comment : comments) {
            if (comment.startsWith(PREFIX)) {
                Matcher entry = ENTRY.matcher(comment).region(PREFIX.length(), comment.length() - 2);
                while (entry.find()) {
                    String value = entry.group(2) != null ? entry.group(2) : entry.group(3);
                    values.put(entry.group(1).toUpperCase(Locale.ROOT), value == null ? "true" : value);
                }
            }
        }
        return new Directives(values);
    }

    public Optional<String> get(String name) {
        return Optional.ofNullable(values.get(name));
    }

    /** Whether the directive stands alone or is true or 1. */
    public boolean isSet(String name) {
        return get(name)
                .filter(value -> value.equalsIgnoreCase("true") || value.equals("1"))
                .isPresent();
    }

    private static List<String> comments(Statement statement) {
        return switch (statement) {
            case Query query -> {
                Select select = query.firstSelect();
                yield select == null ? List.of() : select.comments();
            }
            case Insert insert -> insert.modifiers().comments();
            case Update update -> update.modifiers().comments();
            case Delete delete -> delete.modifiers().comments();
            case Explain explain -> comments(explain.statement());
            case Vexplain vexplain ->
                Stream.concat(vexplain.comments().stream(), comments(vexplain.statement()).stream())
                        .toList();
            default -> List.of();
        };
    }
}
