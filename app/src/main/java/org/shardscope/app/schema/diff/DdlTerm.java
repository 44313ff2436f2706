package org.shardscope.app.schema.diff;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/**
 * A token of a definition, or a pair of brackets with all that is between them.
 *
 * @param key as {@link Lexeme#key}, and "(" for brackets
 * @param sql as it was written, less its comments, and with a space before it if it had one
 */
record DdlTerm(String key, String value, String sql, List<DdlTerm> inside) {
    static List<DdlTerm> of(String sql, Dialect dialect) {
        Deque<List<DdlTerm>> open = new ArrayDeque<>(List.of(new ArrayList<>()));
        int end = 0;
        for (Lexeme word : Lexeme.scan(sql, dialect)) {
            String written = word.kind() == Lexeme.Kind.NAME
                    ? SqlSession.quoteName(word.value())
                    : sql.substring(word.start(), word.end());
            DdlTerm term = new DdlTerm(word.key(), word.value(), (word.start() > end ? " " : "") + written, List.of());
            end = word.end();
            if (term.key().equals(")") && open.size() > 1) {
                List<DdlTerm> inside = open.pop();
                String whole = open.getFirst().removeLast().sql() + text(inside) + ")";
                open.getFirst().add(new DdlTerm("(", "", whole, inside));
            } else {
                open.getFirst().add(term);
                if (term.key().equals("(")) {
                    open.push(new ArrayList<>());
                }
            }
        }
        return open.getLast();
    }

    static String text(List<DdlTerm> terms) {
        return terms.stream().map(DdlTerm::sql).collect(joining()).strip();
    }

    /** The number of the first term with this key, or the number of terms. */
    static int indexOf(List<DdlTerm> terms, String key) {
        int index = Iterables.indexOf(terms, term -> term.key().equals(key));
        return index < 0 ? terms.size() : index;
    }

    /** Every token in lower case, with no brackets. */
    static List<String> words(List<DdlTerm> terms) {
        return terms.stream()
                .flatMap(term -> term.key().equals("(")
                        ? words(term.inside()).stream()
                        : Stream.of(term.value().toLowerCase(Locale.ROOT)))
                .toList();
    }
}
