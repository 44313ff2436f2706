package org.shardscope.engine.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlError;

/**
 * MySQL's JSON can hold decimals, dates and binary strings, which its text turns into doubles and strings. A document
 * with any of those is rebuilt on the target with each such value cast back.
 */
public final class TypedJson {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern TYPED_STRING = Pattern.compile("(?s)-?\\d+[-:]\\d\\d[-:]\\d\\d.*|base64:type\\d+:.*");
    private static final int PATHS_PER_QUERY = 500;

    /** Runs a query where the document is. NULL is the empty text. */
    @FunctionalInterface
    public interface Source<E extends Exception> {
        List<List<String>> rows(String sql) throws E;
    }

    private TypedJson() {}

    /** An expression that is 1 if the column's text would not give its value back. */
    public static String isNeeded(String column) {
        String again = "CAST(CAST(%s AS CHAR) AS JSON)".formatted(column);
        return "NOT (%1$s = %2$s AND CAST(%1$s AS BINARY) = CAST(%2$s AS BINARY) AND JSON_STORAGE_SIZE(%1$s) = JSON_STORAGE_SIZE(%2$s))"
                .formatted(column, again);
    }

    /** {@code column} is SQL, and {@code row} is the table and the condition that find the document. */
    public static <E extends Exception> String rebuild(Source<E> source, String column, byte[] text, String row)
            throws E {
        List<String> paths = new ArrayList<>();
        try {
            collectPaths(JSON.readTree(text), "$", paths);
        } catch (IOException e) {
            throw SqlError.general("Cannot read the JSON in %s of %s: %s".formatted(column, row, e.getMessage()));
        }
        StringBuilder replacements = new StringBuilder();
        for (List<String> some : Lists.partition(paths, PATHS_PER_QUERY)) {
            String values = some.stream()
                    .map(path -> "JSON_EXTRACT(%s, %s)".formatted(column, path))
                    .map(value -> "JSON_TYPE(%1$s), JSON_UNQUOTE(%1$s)".formatted(value))
                    .collect(joining(", "));
            for (List<String> found : source.rows("SELECT " + values + " FROM " + row)) {
                for (int i = 0; i < some.size(); i++) {
                    String typed = cast(found.get(2 * i), found.get(2 * i + 1), row);
                    if (typed != null) {
                        replacements
                                .append(", ")
                                .append(some.get(i))
                                .append(", ")
                                .append(typed);
                    }
                }
            }
        }
        String literal = Expression.Literal.compact("utf8mb4", text).sql();
        return replacements.isEmpty() ? literal : "JSON_REPLACE(" + literal + replacements + ")";
    }

    private static void collectPaths(JsonNode node, String path, List<String> paths) {
        if (node.isNumber()
                || (node.isTextual() && TYPED_STRING.matcher(node.asText()).matches())) {
            paths.add(
                    Expression.Literal.compact("utf8mb4", path.getBytes(UTF_8)).sql());
        }
        for (int i = 0; node.isArray() && i < node.size(); i++) {
            collectPaths(node.get(i), path + "[" + i + "]", paths);
        }
        node.properties()
                .forEach(member -> collectPaths(
                        member.getValue(), path + "." + JsonNodeFactory.instance.textNode(member.getKey()), paths));
    }

    /** Null if the text serves. */
    private static @Nullable String cast(String type, String text, String row) {
        return switch (type) {
            case "DECIMAL" -> {
                BigDecimal number = new BigDecimal(text);
                yield "CAST(%s AS DECIMAL(%s, %s))"
                        .formatted(text, Math.max(number.precision(), number.scale()), number.scale());
            }
            case "DOUBLE" -> "CAST('%s' AS DOUBLE)".formatted(text);
            case "DATE" -> "CAST('%s' AS DATE)".formatted(text);
            case "TIME", "DATETIME" -> "CAST('%s' AS %s(6))".formatted(text, type);
            case "BLOB", "BIT", "OPAQUE" -> {
                if (!text.startsWith("base64:type15:")) {
                    throw SqlError.unsupported("copying a BLOB or BIT column's value inside JSON, as in " + row);
                }
                yield "_binary x'"
                        + HexFormat.of()
                                .formatHex(Base64.getMimeDecoder().decode(text.substring("base64:type15:".length())))
                        + "'";
            }
            default -> null;
        };
    }
}
