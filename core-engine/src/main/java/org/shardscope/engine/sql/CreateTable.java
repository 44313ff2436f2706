package org.shardscope.engine.sql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A CREATE TABLE that can be edited and printed. It keeps the text of each piece, so what an edit does not touch is
 * printed exactly as it was read.
 *
 * @param head the text before the first part
 * @param tail the text after the last part, from the closing bracket on
 */
public record CreateTable(
        String head,
        List<Part> parts,
        String tail,
        TableOptions options,
        @Nullable TableName like,
        @Nullable Filling asSelect,
        Dialect dialect)
        implements DdlDetail {

    /**
     * What stands between two commas, with the blanks around it.
     *
     * @param inline the keys that a column declares in its own definition
     */
    public record Part(TableElement element, List<TableElement> inline, String sql) {
        public Part {
            inline = List.copyOf(inline);
        }
    }

    /**
     * The query of CREATE TABLE ... SELECT.
     *
     * @param duplicates "ignore", "replace" or empty
     * @param start where in the tail the table's options end
     */
    public record Filling(Query query, String duplicates, int start) {}

    public CreateTable {
        parts = List.copyOf(parts);
    }

    /** Reads what SHOW CREATE TABLE gave under any sql_mode. Empty if that is a view. */
    public static Optional<CreateTable> shown(String sql, Dialect server) {
        // A server shows strings in single quotes, and always with escapes.
        Dialect dialect = new Dialect(server.server(), server.version(), Set.of(Dialect.Mode.ANSI_QUOTES));
        Tokens in = new Tokens(sql, dialect);
        return in.accept("create") && in.atAny("table", "temporary")
                ? Optional.of(parse(sql, dialect))
                : Optional.empty();
    }

    static CreateTable parse(String sql, Dialect dialect) {
        return (CreateTable) requireNonNull(((Statement.Ddl) Parser.parse(sql, dialect)).detail());
    }

    public String sql() {
        return sql(parts.stream().map(Part::sql), tail);
    }

    private String sql(Stream<String> elements, String rest) {
        return elements.collect(joining(",", head, rest));
    }

    public Optional<Part> partOf(String column) {
        return parts.stream()
                .filter(part ->
                        part.element() instanceof ColumnSpec spec && spec.name().equalsIgnoreCase(column))
                .findFirst();
    }

    public List<ColumnSpec> columns() {
        return elements(ColumnSpec.class);
    }

    public List<TableKey> keys() {
        return elements(TableKey.class);
    }

    public List<ForeignKey> foreignKeys() {
        return elements(ForeignKey.class);
    }

    /** In the order of the text, with those that columns declare. */
    public <T extends TableElement> List<T> elements(Class<T> kind) {
        return parts.stream()
                .flatMap(part -> Stream.concat(Stream.of(part.element()), part.inline().stream()))
                .filter(kind::isInstance)
                .map(kind::cast)
                .toList();
    }

    /** The next AUTO_INCREMENT value. */
    public BigInteger counter() {
        return options.value(TableOptions.COUNTER).map(BigInteger::new).orElse(BigInteger.ONE);
    }

    /** The same for as long as only the table's rows change. */
    public CreateTable withoutCounter() {
        return options.find(TableOptions.COUNTER).isEmpty() ? this : withOption(TableOptions.COUNTER, null);
    }

    /** Sets one of the table's options, or with null takes it away. */
    public CreateTable withOption(String name, @Nullable String value) {
        String rest =
                options.find(name).map(old -> cut(tail, old.start(), old.end())).orElse(tail);
        int bracket = rest.indexOf(')') + 1;
        String option = value == null ? "" : " " + name.toUpperCase(Locale.ROOT) + "=" + value;
        return parse(
                sql(parts.stream().map(Part::sql), rest.substring(0, bracket) + option + rest.substring(bracket)),
                dialect);
    }

    /** Leaves out whole parts. A key that a column declares goes only with its column. */
    public CreateTable without(Predicate<TableElement> unwanted) {
        return withParts(
                parts.stream().filter(part -> !unwanted.test(part.element())).map(Part::sql));
    }

    /** Takes the word AUTO_INCREMENT from the column that has it. */
    public CreateTable withPlainColumns() {
        return withParts(parts.stream()
                .map(part -> part.element() instanceof ColumnSpec column && column.autoIncrement()
                        ? Lexeme.scan(part.sql(), dialect).stream()
                                .skip(1)
                                .filter(word -> word.key().equals(TableOptions.COUNTER))
                                .findFirst()
                                .map(word -> cut(part.sql(), word.start(), word.end()))
                                .orElse(part.sql())
                        : part.sql()));
    }

    /**
     * The statement that makes this CREATE TABLE ... SELECT's table empty. As on a server, the query's columns come last,
     * and one that the statement defines itself keeps that definition.
     *
     * @param derived a table of just the query's columns
     */
    public String sqlWithColumnsOf(CreateTable derived) {
        List<Part> own = new ArrayList<>(parts);
        List<String> selected = new ArrayList<>();
        for (Part part : derived.parts) {
            if (part.element() instanceof ColumnSpec column) {
                Optional<Part> declared = own.stream()
                        .filter(other -> other.element() instanceof ColumnSpec spec
                                && spec.name().equalsIgnoreCase(column.name()))
                        .findFirst();
                declared.ifPresent(own::remove);
                selected.add(declared.map(Part::sql).orElseGet(() -> derived.withoutNullDefault(part.sql())));
            }
        }
        String rest = tail.substring(0, requireNonNull(asSelect).start());
        return Stream.concat(own.stream().map(Part::sql), selected.stream())
                .collect(joining(",", parts.isEmpty() ? head + " (" : head, parts.isEmpty() ? ")" + rest : rest));
    }

    /** NULL is the default anyway, and MySQL refuses a primary key on a column that says so. */
    private String withoutNullDefault(String column) {
        List<Lexeme> words = Lexeme.scan(column, dialect);
        for (int i = 1; i < words.size(); i++) {
            if (words.get(i - 1).key().equals("default") && words.get(i).key().equals("null")) {
                return cut(column, words.get(i - 1).start(), words.get(i).end());
            }
        }
        return column;
    }

    /** The statement for a temporary table of some of the parts, and of {@code more}. */
    public String asTemporary(String name, Predicate<TableElement> kept, List<String> more) {
        String elements = Stream.concat(
                        withPlainColumns().parts.stream()
                                .filter(part -> kept.test(part.element()))
                                .map(Part::sql),
                        more.stream())
                .collect(joining(","));
        String text = options.list().stream()
                .filter(option ->
                        option.name().equals("charset") || option.name().equals("collate"))
                .map(option -> option.name() + " " + option.value())
                .collect(joining(" "));
        return "create temporary table %s (%s) engine = InnoDB %s".formatted(Printer.identifier(name), elements, text);
    }

    CreateTable withParts(Stream<String> elements) {
        String edited = sql(elements, tail);
        return edited.equals(sql()) ? this : parse(edited, dialect);
    }

    private static String cut(String text, int start, int end) {
        return text.substring(0, text.startsWith(" ", start - 1) ? start - 1 : start) + text.substring(end);
    }
}
