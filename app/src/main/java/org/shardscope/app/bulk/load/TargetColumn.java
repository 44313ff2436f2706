package org.shardscope.app.bulk.load;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.bulk.BulkTable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Lexeme;

/** A column that a file fills. It makes a literal of each value that it would store unchanged, and refuses the others. */
final class TargetColumn {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
    private static final Map<String, Long> MOST_BYTES =
            Map.of("tiny", 0xFFL, "", 0xFFFFL, "medium", 0xFF_FFFFL, "long", 0xFFFF_FFFFL);
    private static final Pattern UUID = Pattern.compile("(\\p{XDigit}{4}-?){7}\\p{XDigit}{4}");
    private static final CharMatcher HEX_DIGIT =
            CharMatcher.anyOf("0123456789abcdefABCDEF").precomputed();
    /** A geometry is an SRID, a byte order, a type and at least a count. */
    private static final int SHORTEST_GEOMETRY = 13;

    private interface Reader {
        String literal(String text) throws BadValue;
    }

    private final Column column;
    private final ColumnSpec spec;
    private final List<Integer> sizes;
    private final boolean json;
    private final boolean anyText;
    private final boolean sequenced;
    private final Reader reader;

    TargetColumn(BulkTable table, Column column, NumberCells numbers, TimeCells times, ImportPass.Limits limits) {
        this.column = column;
        CreateTable.Part part = partOf(table, column);
        spec = (ColumnSpec) part.element();
        sizes = column.hasMembers()
                ? List.of()
                : spec.type().arguments().stream().map(Integer::valueOf).toList();
        json = column.type().equals("json")
                || Lexeme.scan(part.sql(), table.dialect()).stream()
                        .anyMatch(word -> word.key().equals("json_valid"));
        anyText = !json
                && (column.isText()
                        || column.type().endsWith("binary")
                        || column.type().endsWith("blob"));
        sequenced = isSequenced(table, column, limits);
        Reader typed = reader(table, numbers, times);
        reader = !(sequenced && limits.zeroAsksSequence())
                ? typed
                : text -> {
                    String literal = typed.literal(text);
                    BadValue.unless(
                            !literal.equals("0"),
                            limits.sequencesUnknown()
                                    ? "would be replaced if the column has a sequence, which only vtctld can tell"
                                    : "would be replaced by the sequence's next id");
                    return literal;
                };
    }

    private static CreateTable.Part partOf(BulkTable table, Column column) {
        return table.definition().parts().stream()
                .filter(part ->
                        part.element() instanceof ColumnSpec spec && spec.name().equals(column.name()))
                .findFirst()
                .orElseThrow();
    }

    /** Where the VSchema is not known, an integer that is a key by itself may be. */
    static boolean isSequenced(BulkTable table, Column column, ImportPass.Limits limits) {
        if (limits.sequencesUnknown()) {
            return column.type().endsWith("int")
                    && (column.autoIncrement()
                            || table.definition().keys().stream()
                                    .anyMatch(
                                            key -> key.unique() && key.columns().equals(List.of(column.name()))));
        }
        return table.vschema()
                .map(known -> known.autoIncrement())
                .filter(auto -> auto.column().equalsIgnoreCase(column.name()))
                .isPresent();
    }

    /** Whether a row needs a value for it. */
    static boolean isRequired(BulkTable table, Column column, ImportPass.Limits limits) {
        return !column.nullable()
                && !column.autoIncrement()
                && column.generation().isEmpty()
                && !isSequenced(table, column, limits)
                && ((ColumnSpec) partOf(table, column).element()).defaultSql() == null;
    }

    String name() {
        return column.name();
    }

    /** Whether every character of a cell counts, so that blanks, the empty text and the word NULL are values. */
    boolean holdsAnyText() {
        return anyText;
    }

    boolean isNullable() {
        return column.nullable();
    }

    /** For a cell that has nothing in it, not even quotes, which is how spreadsheets write an empty text too. */
    String blank() throws BadValue {
        return holdsAnyText() && !column.nullable() ? literal("") : literal(null);
    }

    /** For a row that does not name the column. */
    String absent() throws BadValue {
        return spec.defaultSql() == null || spec.defaultSql().equalsIgnoreCase("null") ? literal(null) : "DEFAULT";
    }

    String literal(@Nullable String cell) throws BadValue {
        String text = cell == null || holdsAnyText() || json ? cell : cell.strip();
        if (text == null || (text.isEmpty() && !holdsAnyText())) {
            BadValue.unless(
                    column.nullable() || column.autoIncrement() || sequenced, "is empty, and the column takes no NULL");
            return "NULL";
        }
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                BadValue.unless(Character.isSupplementaryCodePoint(text.codePointAt(i++)), RowFile.NOT_TEXT);
            }
        }
        return reader.literal(text);
    }

    private Reader reader(BulkTable table, NumberCells numbers, TimeCells times) {
        String type = column.type();
        boolean unsigned = spec.type().unsigned();
        int size = sizes.isEmpty() ? 0 : sizes.getFirst();
        Integer bits = type.equals("bit") ? Integer.valueOf(size) : INTEGER_BITS.get(type);
        if (bits != null) {
            BigDecimal least = unsigned || type.equals("bit")
                    ? BigDecimal.ZERO
                    : BigDecimal.TWO.pow(bits - 1).negate();
            BigDecimal most = least.add(BigDecimal.TWO.pow(bits)).subtract(BigDecimal.ONE);
            boolean bit = type.equals("bit");
            int safeDigits = most.precision() - 1;
            return text -> NumberCells.isPlain(text, safeDigits)
                    ? text
                    : numbers.integer(
                            bit && isHex(text) ? new BigInteger("0" + text.substring(2), 16).toString() : text,
                            least,
                            most);
        }
        if (column.hasMembers()) {
            List<String> members = column.members();
            return text -> member(text, members);
        }
        if (json) {
            return text -> document(text, type.equals("json"));
        }
        if (column.isText()) {
            Optional<CharacterSet> charset = Collations.of(
                            table.dialect().isMariaDb() ? ServerKind.MARIADB : ServerKind.MYSQL)
                    .characterSet(column.charset())
                    .filter(known -> !known.name().equals("utf8mb4"));
            long mostBytes = mostBytes("text");
            return text -> text(text, size, mostBytes, charset);
        }
        return switch (type) {
            case "decimal" -> text -> numbers.decimal(text, size, sizes.get(1), unsigned);
            case "float", "double" -> text -> numbers.floating(text, type.equals("float"), sizes, unsigned);
            case "year" ->
                text -> text.equals("0000") || text.equals("0")
                        ? "0"
                        : numbers.integer(text, BigDecimal.valueOf(1901), BigDecimal.valueOf(2155));
            case "time" -> text -> times.span(text, size);
            case "date", "datetime", "timestamp" -> text -> times.moment(text, type, size);
            case "uuid" -> text -> quotedIf(UUID.matcher(text).matches(), text, "is not a UUID");
            case "inet4", "inet6" -> text -> quotedIf(InetAddresses.isInetAddress(text), text, "is not an IP address");
            default -> text -> bytes(text, size);
        };
    }

    private static String quotedIf(boolean fits, String text, String otherwise) throws BadValue {
        BadValue.unless(fits, otherwise);
        return SqlSession.quoteText(text);
    }

    private String member(String text, List<String> members) throws BadValue {
        boolean set = column.type().equals("set");
        List<String> named = !set ? List.of(text) : text.isEmpty() ? List.of() : List.of(text.split(",", -1));
        if (text.isEmpty() && !members.containsAll(named)) {
            return literal(null);
        }
        // A server shows a member's characters beyond utf8mb3 as question marks.
        if (!named.stream().allMatch(name -> members.contains(name) || members.contains(withoutSupplementary(name)))) {
            throw new BadValue((set ? "is not made of " : "is none of ") + Words.list(members));
        }
        return SqlSession.quoteText(text);
    }

    private static String withoutSupplementary(String text) {
        return text.codePoints()
                .mapToObj(code -> Character.isBmpCodePoint(code) ? Character.toString(code) : "?")
                .collect(joining());
    }

    private String text(String text, int length, long mostBytes, Optional<CharacterSet> narrow) throws BadValue {
        if (narrow.isPresent()) {
            OptionalInt lost = text.codePoints()
                    .filter(code -> !narrow.get().canEncode(code))
                    .findFirst();
            if (lost.isPresent()) {
                throw new BadValue("has the character %s (U+%04X), which %s lacks"
                        .formatted(Character.toString(lost.getAsInt()), lost.getAsInt(), column.charset()));
            }
        }
        if (column.type().endsWith("char")) {
            requireAtMost(text.codePointCount(0, text.length()), length, "character");
            BadValue.unless(!column.isFixedLength() || !text.endsWith(" "), "ends in a space, which a CHAR would drop");
        } else if (text.length() * 4L > mostBytes) {
            requireAtMost(
                    narrow.map(charset -> charset.encode(text)).orElseGet(() -> text.getBytes(UTF_8)).length,
                    mostBytes,
                    "byte");
        }
        return SqlSession.quoteText(text);
    }

    private long mostBytes(String family) {
        return MOST_BYTES.getOrDefault(column.type().replace(family, ""), Long.MAX_VALUE);
    }

    private static void requireAtMost(long count, long most, String unit) throws BadValue {
        if (count > most) {
            throw new BadValue("has " + Words.count(count, unit) + ", and the column holds " + Words.whole(most));
        }
    }

    /** As an export writes bytes. */
    private static boolean isHex(String text) {
        return text.startsWith("0x") && text.length() % 2 == 0 && HEX_DIGIT.matchesAllOf(text.substring(2));
    }

    private String bytes(String text, int length) throws BadValue {
        String hex = isHex(text) ? text.substring(2) : HexFormat.of().formatHex(text.getBytes(UTF_8));
        int count = hex.length() / 2;
        BadValue.unless(
                holdsAnyText()
                        || (isHex(text)
                                && (count >= SHORTEST_GEOMETRY || column.type().equals("vector"))),
                "is not 0x and the bytes that the server stores");
        requireAtMost(count, column.type().endsWith("binary") ? length : mostBytes("blob"), "byte");
        if (column.type().equals("binary") && count < length) {
            throw new BadValue("has " + Words.count(count, "byte") + ", and would be padded to " + length);
        }
        return "X'" + hex + "'";
    }

    /** MySQL keeps only the last of two equal keys, and a number that is no 64-bit integer as a DOUBLE. */
    private static String document(String text, boolean rewritten) throws BadValue {
        try (JsonParser parser = JsonRowFile.JSON.createParser(text)) {
            parser.configure(JsonParser.Feature.STRICT_DUPLICATE_DETECTION, rewritten);
            int documents = 0;
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                documents += parser.getParsingContext().inRoot() ? 1 : 0;
                if (rewritten && token.isNumeric() && !isKeptWhole(parser.getDecimalValue(), token)) {
                    throw new BadValue("has the number " + parser.getText() + ", which MySQL would round");
                }
            }
            return quotedIf(documents == 1, text, "is not one JSON document");
        } catch (IOException | NumberFormatException e) {
            throw new BadValue("is not valid JSON"
                    + (e instanceof JacksonException known
                                    && known.getOriginalMessage().startsWith("Duplicate")
                            ? ", as it repeats a key"
                            : ""));
        }
    }

    private static boolean isKeptWhole(BigDecimal number, JsonToken token) {
        double stored = number.doubleValue();
        return (token == JsonToken.VALUE_NUMBER_INT
                        && number.toBigInteger().bitLength() <= (number.signum() < 0 ? 63 : 64))
                || (Double.isFinite(stored) && NumberCells.survives(number, stored, Double.toString(stored)));
    }
}
