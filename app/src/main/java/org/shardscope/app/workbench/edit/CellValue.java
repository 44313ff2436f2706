package org.shardscope.app.workbench.edit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.workbench.rows.ResultSql;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ResultColumn;

/**
 * What a cell is to become.
 *
 * @param shown as a server would send it; empty for NULL and DEFAULT
 */
public record CellValue(Optional<byte[]> shown, String sql) {
    public static final CellValue NULL = new CellValue(Optional.empty(), "NULL");
    public static final CellValue DEFAULT = new CellValue(Optional.empty(), "DEFAULT");

    private static final Pattern NUMBER = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d{1,3})?");
    private static final Pattern HEX = Pattern.compile("0[xX]\\p{XDigit}*");
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";

    public static CellValue of(ResultColumn column, byte @Nullable [] value) {
        return value == null ? NULL : new CellValue(Optional.of(value), ResultSql.literal(column, value));
    }

    /** Reads text in the form that the grid shows. It refuses what a server would round or take for something else. */
    static CellValue typed(TableStructure.Column column, ResultColumn shown, String text) throws InvalidEntry {
        if (column.hasMembers()) {
            List<String> members = column.members();
            Stream<String> chosen = column.type().equals("enum")
                    ? Stream.of(text)
                    : text.isEmpty() ? Stream.empty() : Stream.of(text.split(",", -1));
            require(
                    chosen.allMatch(members::contains),
                    column,
                    (column.type().equals("enum") ? "one of " : "any of ") + Words.list(members));
            return of(shown, text.getBytes(UTF_8));
        }
        if (column.isText()) {
            return of(shown, text.getBytes(UTF_8));
        }
        String bare = text.strip();
        if (bare.isEmpty() && column.nullable()) {
            return NULL;
        }
        if (shown.kind() == ResultColumn.Kind.BINARY) {
            if (column.type().equals("bit") && bare.matches("\\d{1,20}")) {
                return of(shown, new BigInteger(bare).toByteArray());
            }
            require(HEX.matcher(bare).matches() && bare.length() % 2 == 0, column, "bytes in hex, such as 0x00FF");
            return of(shown, HexFormat.of().parseHex(bare, 2, bare.length()));
        }
        int decimals = decimals(column);
        String seconds = "(:\\d\\d(\\.\\d{0," + decimals + "}0*)?)?";
        String fraction = decimals == 0 ? "" : "." + "0".repeat(decimals);
        switch (column.type()) {
            case "date" -> require(bare.matches(DAY), column, "a date such as 2025-12-31");
            case "datetime", "timestamp" ->
                require(
                        bare.matches(DAY + "([ T]\\d\\d:\\d\\d" + seconds + ")?"),
                        column,
                        "a time such as 2025-12-31 23:59:00" + fraction);
            case "time" ->
                require(bare.matches("-?\\d{1,3}:\\d\\d" + seconds), column, "a time such as 23:59:00" + fraction);
            case "year" -> require(bare.matches("\\d{4}"), column, "a year of four digits");
            default -> {
                if (shown.kind() == ResultColumn.Kind.NUMBER) {
                    require(
                            NUMBER.matcher(bare).matches(),
                            column,
                            "a number such as " + (decimals == 0 ? "12" : "12.5"));
                    if (!column.type().equals("float") && !column.type().equals("double")) {
                        BigDecimal number = new BigDecimal(bare);
                        require(
                                number.stripTrailingZeros().scale() <= decimals,
                                column,
                                decimals == 0 ? "a whole number" : "at most " + Words.count(decimals, "decimal"));
                        bare = number.setScale(decimals, RoundingMode.UNNECESSARY)
                                .toPlainString();
                    }
                }
            }
        }
        return of(shown, bare.getBytes(UTF_8));
    }

    /** The last number in the type's brackets, for the types where that counts decimals. */
    private static int decimals(TableStructure.Column column) {
        Matcher last = Pattern.compile("(\\d+)\\)").matcher(column.definition());
        return Set.of("decimal", "datetime", "timestamp", "time").contains(column.type()) && last.find()
                ? Integer.parseInt(last.group(1))
                : 0;
    }

    private static void require(boolean condition, TableStructure.Column column, String form) throws InvalidEntry {
        InvalidEntry.unless(condition, column.name() + " takes " + form + ".");
    }
}
