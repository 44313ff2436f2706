package org.shardscope.engine.sql;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Stream;

/** Takes MySQL's {@code SET_VAR(name = value)} hints out of the statement that it rewrites, and keeps them. */
public final class VariableHints extends Rewriter {
    private static final String OPENING = "/*+";

    private final Set<String> names = new LinkedHashSet<>();
    private final StringJoiner hints = new StringJoiner(" ", OPENING + " ", " */");

    /** The variables that the hints name, in lower case. */
    public Set<String> names() {
        return names;
    }

    /** One comment with all the hints, as they were written. */
    public String comment() {
        return hints.toString();
    }

    /** A server reads only the first comment with hints after a keyword, so the others go. */
    @Override
    protected List<String> comments(List<String> comments) {
        Stream<String> first = comments.stream()
                .filter(comment -> comment.startsWith(OPENING))
                .limit(1)
                .map(this::strip);
        return Stream.concat(
                        first.filter(rest -> !rest.isBlank()).map(rest -> OPENING + rest + "*/"),
                        comments.stream().filter(comment -> !comment.startsWith(OPENING)))
                .toList();
    }

    private String strip(String comment) {
        String text = comment.substring(OPENING.length(), comment.length() - 2);
        List<Lexeme> words = Lexeme.scan(text, Dialect.MYSQL);
        StringBuilder rest = new StringBuilder();
        int copied = 0;
        int depth = 0;
        int first = 0;
        for (int i = 0; i < words.size(); i++) {
            Lexeme word = words.get(i);
            if (word.key().equals("(") && depth++ == 0) {
                first = Math.max(i - 1, 0);
            } else if (word.key().equals(")")
                    && --depth == 0
                    && i - first > 4
                    && words.get(first).key().equals("set_var")) {
                int start = words.get(first).start();
                names.add(words.get(first + 2).value().toLowerCase(Locale.ROOT));
                hints.add(text.substring(start, word.end()));
                rest.append(text, copied, start);
                copied = word.end();
            }
        }
        return rest.append(text, copied, text.length()).toString();
    }
}
