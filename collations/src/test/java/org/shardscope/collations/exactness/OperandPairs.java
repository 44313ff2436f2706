package org.shardscope.collations.exactness;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Coercibility;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.Operand;
import org.shardscope.collations.server.Server;

/** For each pair from a list of expressions: the collation and coercibility of their CONCAT, and whether they compare. */
final class OperandPairs {
    private static final int ILLEGAL_MIX = 1267;
    private static final String COLLATIONS = """
            binary ascii_general_ci ascii_bin latin1_swedish_ci latin1_german1_ci latin1_bin latin1_nopad_bin
            latin2_general_ci swe7_swedish_ci gbk_chinese_ci gb18030_chinese_ci utf8mb3_general_ci utf8mb3_bin
            utf8mb4_general_ci utf8mb4_unicode_ci utf8mb4_bin utf8mb4_0900_ai_ci utf8mb4_0900_bin utf8mb4_nopad_bin
            utf8mb4_uca1400_ai_ci ucs2_general_ci utf16_general_ci utf16le_general_ci utf32_general_ci""";

    private final Collations collations;
    private final List<Collation> columns;
    private final Map<String, Operand> operands = new LinkedHashMap<>();

    OperandPairs(Collations collations) {
        this.collations = collations;
        columns = new ArrayList<>();
        List.of(COLLATIONS.split("\\s+"))
                .forEach(name -> collations.byName(name).ifPresent(columns::add));
        for (Collation collation : columns) {
            CharacterSet characterSet = collation.characterSet();
            operands.put("c_" + collation, new Operand(collation, Coercibility.IMPLICIT));
            operands.put("c_%s COLLATE `%1$s`".formatted(collation), new Operand(collation, Coercibility.EXPLICIT));
            if (collation.isDefault()) {
                String literal = "_" + characterSet + " " + Server.hex(characterSet.encode("a"));
                operands.put(literal, new Operand(collation, Coercibility.COERCIBLE, true));
            }
        }
        add("CONCAT(c_latin1_swedish_ci, c_latin1_german1_ci)", "latin1_bin", Coercibility.NONE);
        add("CONCAT(c_utf8mb4_general_ci, c_utf8mb4_unicode_ci)", "utf8mb4_bin", Coercibility.NONE);
        add("DATABASE()", "utf8mb3_general_ci", Coercibility.SYSTEM_CONSTANT);
        add("id", "latin1_swedish_ci", Coercibility.NUMERIC);
        add("NULL", "binary", Coercibility.IGNORABLE);
    }

    Map<String, String> ofLibrary() {
        Operand connection = new Operand(
                collations.characterSet("utf8mb4").orElseThrow().defaultCollation(), Coercibility.COERCIBLE);
        return eachPair((leftSql, rightSql) -> {
            Operand left = operands.get(leftSql);
            Operand right = operands.get(rightSql);
            Optional<String> concat = left.combinedWith(right)
                    .map(result -> result.coercibility() == Coercibility.NUMERIC ? connection : result)
                    .map(result ->
                            result.collation() + " " + result.coercibility().value());
            return show(concat, left.comparedWith(right).isPresent());
        });
    }

    Map<String, String> ofServer(Server server) {
        String table = server.load(
                columns.stream()
                        .map(collation -> "c_%s VARCHAR(4) COLLATE `%1$s`".formatted(collation))
                        .collect(Collectors.joining(",")),
                0,
                _ -> "");
        Map<String, String> answers = eachPair((left, right) -> show(
                describe(server, table, "CONCAT(%s, %s)".formatted(left, right)),
                describe(server, table, "STRCMP(%s, %s)".formatted(left, right)).isPresent()));
        server.drop(table);
        return answers;
    }

    private void add(String sql, String collation, Coercibility coercibility) {
        operands.put(sql, new Operand(collations.byName(collation).orElseThrow(), coercibility));
    }

    private Map<String, String> eachPair(BiFunction<String, String, String> answer) {
        Map<String, String> answers = new LinkedHashMap<>();
        for (String left : operands.keySet()) {
            operands.keySet().forEach(right -> answers.put(left + " with " + right, answer.apply(left, right)));
        }
        return answers;
    }

    private static String show(Optional<String> concat, boolean comparable) {
        return concat.orElse("no CONCAT") + (comparable ? "" : ", no comparison");
    }

    private static Optional<String> describe(Server server, String table, String expression) {
        String sql = "SELECT COLLATION(%s), COERCIBILITY(%1$s) FROM (SELECT 1) one LEFT JOIN %s ON TRUE"
                .formatted(expression, table);
        try {
            return server.list(sql, row -> row.getString(1) + " " + row.getInt(2)).stream()
                    .findFirst();
        } catch (IllegalStateException e) {
            if (e.getCause() instanceof SQLException cause && cause.getErrorCode() == ILLEGAL_MIX) {
                return Optional.empty();
            }
            throw e;
        }
    }
}
