package org.shardscope.app.workbench.editor;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Script;

/** Works out what could be typed at the caret. It goes by tokens, since a statement being typed seldom parses. Calls block. */
final class Completer {
    private static final int MOST = 100;
    private static final Set<String> BEFORE_TABLE =
            Set.of("from", "join", "straight_join", "update", "into", "table", "describe", "truncate");
    private static final Set<String> CLAUSES =
            Set.of("select", "from", "where", "on", "set", "by", "having", "values", "using", "update", "(", "join");
    private static final List<String> KEYWORDS = List.of("""
            SELECT,FROM,WHERE,GROUP BY,ORDER BY,HAVING,LIMIT,OFFSET,JOIN,LEFT JOIN,DISTINCT,UNION,BETWEEN,LIKE,EXISTS,\
            NULL,CASE,WHEN,THEN,ELSE,DESC,INSERT INTO,VALUES,UPDATE,DELETE FROM,CREATE TABLE,ALTER TABLE,DROP TABLE,\
            PRIMARY KEY,INTERVAL,PARTITION BY,BEGIN,COMMIT,ROLLBACK,SHOW,TABLES,EXPLAIN,VEXPLAIN,VITESS_SHARDS,\
            VITESS_TABLETS,VSCHEMA,COUNT,COALESCE,CONCAT,GROUP_CONCAT,IFNULL,JSON_EXTRACT,DATE_FORMAT,SUBSTRING""".split(","));

    /** {@code text} is what gets typed: the name, in quotes if it needs them. */
    record Suggestion(String name, String text, String detail) {}

    /** A suggestion replaces {@code typed}, which ends at the caret. */
    record Suggestions(String typed, List<Suggestion> list) {}

    private record Reference(String keyspace, String table, String alias) {}

    private final SchemaSource schema;
    private final String keyspace;

    Completer(SchemaSource schema, String keyspace) {
        this.schema = schema;
        this.keyspace = keyspace;
    }

    static int wordStart(String text, int caret) {
        int start = caret;
        while (start > 0
                && (Character.isLetterOrDigit(text.charAt(start - 1)) || "_$".indexOf(text.charAt(start - 1)) >= 0)) {
            start--;
        }
        return start;
    }

    Suggestions at(String text, int caret, Dialect dialect) {
        int start = wordStart(text, caret);
        String typed = text.substring(start, caret);
        // With a stand-in there, the caret is in a token of its own unless it is in a string or a comment.
        String marked = text.substring(0, start) + "caret" + text.substring(caret);
        for (Script.Span span : Script.locate(marked, dialect, ";")) {
            if (span.start() <= start && start < span.end()) {
                List<Lexeme> lexemes = Lexeme.scan(marked.substring(span.start(), span.end()), dialect);
                for (int index = 0; index < lexemes.size(); index++) {
                    if (lexemes.get(index).start() == start - span.start()
                            && lexemes.get(index).isName()) {
                        return new Suggestions(typed, matching(candidates(lexemes, index), typed));
                    }
                }
            }
        }
        return new Suggestions(typed, List.of());
    }

    /** The choice if it fits what has been typed, and else the best of the list that does. */
    static Optional<Suggestion> fitting(Suggestion choice, List<Suggestion> list, String typed) {
        List<Suggestion> fit = matching(list.stream(), typed);
        return fit.contains(choice) ? Optional.of(choice) : fit.stream().findFirst();
    }

    private static List<Suggestion> matching(Stream<Suggestion> candidates, String typed) {
        String wanted = typed.toLowerCase(Locale.ROOT);
        Function<Suggestion, String> name = suggestion -> suggestion.name().toLowerCase(Locale.ROOT);
        return candidates
                .filter(suggestion -> name.apply(suggestion).startsWith(wanted)
                        || name.apply(suggestion).contains("_" + wanted))
                .distinct()
                .sorted(Comparator.comparing(
                        suggestion -> name.apply(suggestion).equals(wanted)
                                ? 0
                                : name.apply(suggestion).startsWith(wanted) ? 1 : 2))
                .limit(MOST)
                .toList();
    }

    private Stream<Suggestion> candidates(List<Lexeme> lexemes, int index) {
        List<Reference> references = references(lexemes, index);
        if (key(lexemes, index - 1).equals(".") && index >= 2) {
            String qualifier = lexemes.get(index - 2).value();
            if (key(lexemes, index - 3).equals(".") && index >= 4) {
                return columns(new Reference(lexemes.get(index - 4).value(), qualifier, qualifier));
            }
            return references.stream()
                    .filter(reference ->
                            reference.alias().equalsIgnoreCase(qualifier) && !expectsTable(lexemes, index - 2))
                    .findFirst()
                    .map(this::columns)
                    .orElseGet(() -> Stream.concat(
                            tables(qualifier),
                            expectsTable(lexemes, index - 2)
                                    ? Stream.empty()
                                    : columns(new Reference(keyspace, qualifier, qualifier))));
        }
        if (index == 1 && key(lexemes, 0).equals("use")) {
            return keyspaces();
        }
        if (expectsTable(lexemes, index)) {
            return Stream.concat(tables(keyspace), keyspaces());
        }
        return Stream.of(
                        references.stream().flatMap(this::columns),
                        references.stream()
                                .map(reference -> name(
                                        reference.alias(),
                                        reference.alias().equals(reference.table()) ? "table" : reference.table())),
                        KEYWORDS.stream().map(word -> new Suggestion(word, word, "")))
                .flatMap(Function.identity());
    }

    private static boolean expectsTable(List<Lexeme> lexemes, int index) {
        String before = key(lexemes, index - 1);
        if (!before.equals(",")) {
            return (BEFORE_TABLE.contains(before) && !key(lexemes, index - 2).equals("key"))
                    || (index == 1 && before.equals("desc"));
        }
        int depth = 0;
        for (int i = index - 2; i >= 0; i--) {
            String word = key(lexemes, i);
            if (depth == 0 && CLAUSES.contains(word)) {
                return BEFORE_TABLE.contains(word);
            }
            depth += word.equals(")") ? 1 : word.equals("(") ? -1 : 0;
        }
        return false;
    }

    /** The tables that the statement names, but for the one being typed at {@code caret}. */
    private List<Reference> references(List<Lexeme> lexemes, int caret) {
        List<Reference> found = new ArrayList<>();
        for (int i = 1; i < lexemes.size(); i++) {
            if (i != caret && lexemes.get(i).isName() && expectsTable(lexemes, i)) {
                boolean qualified = key(lexemes, i + 1).equals(".") && i + 2 < lexemes.size();
                int table = qualified ? i + 2 : i;
                int alias = key(lexemes, table + 1).equals("as") ? table + 2 : table + 1;
                boolean aliased = alias < lexemes.size()
                        && alias != caret
                        && lexemes.get(alias).isName();
                found.add(new Reference(
                        qualified ? lexemes.get(i).value() : keyspace,
                        lexemes.get(table).value(),
                        lexemes.get(aliased ? alias : table).value()));
            }
        }
        return found;
    }

    private static String key(List<Lexeme> lexemes, int index) {
        return index >= 0 && index < lexemes.size() ? lexemes.get(index).key() : "";
    }

    private interface Lookup {
        Stream<Suggestion> find() throws SqlFailure;
    }

    /** A schema that cannot be read only means fewer suggestions. */
    private static Stream<Suggestion> orNone(Lookup lookup) {
        try {
            return lookup.find();
        } catch (SqlFailure _) {
            return Stream.empty();
        }
    }

    private Stream<Suggestion> keyspaces() {
        return orNone(() -> schema.keyspaces().stream().map(name -> name(name, "database")));
    }

    private Stream<Suggestion> tables(String of) {
        return orNone(() -> schema.keyspaces().contains(of)
                ? schema.tables(of).stream().map(table -> name(table.name(), table.view() ? "view" : "table"))
                : Stream.empty());
    }

    private Stream<Suggestion> columns(Reference reference) {
        if (tables(reference.keyspace()).noneMatch(table -> table.name().equals(reference.table()))) {
            return Stream.empty();
        }
        return orNone(() -> schema.details(reference.keyspace(), reference.table()).structure().columns().stream()
                .map(column -> name(column.name(), reference.alias() + "  " + column.definition())));
    }

    private static Suggestion name(String name, String detail) {
        return new Suggestion(name, Printer.identifier(name), detail);
    }
}
