package org.shardscope.engine.control.workflow.copy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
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
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/**
 * MySQL's JSON can hold decimals, dates and binary strings, which its text turns into doubles and strings. A document
 * with any of those is rebuilt on the target with each such value cast back.
 */
final class TypedJson {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Pattern TYPED_STRING = Pattern.compile("(?s)-?\\d+[-:]\\d\\d[-:]\\d\\d.*|base64:type\\d+:.*");
    private static final int PATHS_PER_QUERY = 500;

    private TypedJson() {}

    /** An expression that is 1 if the column's text would not give its value back. */
    static String isNeeded(Field field) {
        String again = "CAST(CAST(%s AS CHAR) AS JSON)".formatted(field.sqlName());
        return "NOT (%1$s = %2$s AND CAST(%1$s AS BINARY) = CAST(%2$s AS BINARY) AND JSON_STORAGE_SIZE(%1$s) = JSON_STORAGE_SIZE(%2$s))"
                .formatted(field.sqlName(), again);
    }

    /** @param row the table and the condition that find the document. If it has changed since, it is copied again anyway */
    static String rebuild(ServerConnection source, Field field, byte[] text, String row) {
        List<String> paths = new ArrayList<>();
        try {
            collectPaths(JSON.readTree(text), "$", paths);
        } catch (IOException e) {
            throw SqlError.general("Cannot read the JSON in %s of %s: %s".formatted(field.name(), row, e.getMessage()));
        }
        StringBuilder replacements = new StringBuilder();
        for (List<String> some : Lists.partition(paths, PATHS_PER_QUERY)) {
            String values = some.stream()
                    .map(path -> "JSON_EXTRACT(%s, %s)".formatted(field.sqlName(), path))
                    .map(value -> "JSON_TYPE(%1$s), JSON_UNQUOTE(%1$s)".formatted(value))
                    .collect(joining(", "));
            for (Row found : source.query("SELECT " + values + " FROM " + row)) {
                for (int i = 0; i < some.size(); i++) {
                    String typed = cast(
                            requireNonNullElse(found.text(2 * i), ""),
                            requireNonNullElse(found.text(2 * i + 1), ""),
                            row);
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
        return replacements.isEmpty()
                ? field.literal(text)
                : "JSON_REPLACE(" + field.literal(text) + replacements + ")";
    }

    private static void collectPaths(JsonNode node, String path, List<String> paths) {
        if (node.isNumber()
                || (node.isTextual() && TYPED_STRING.matcher(node.asText()).matches())) {
            paths.add(Field.string("utf8mb4", path.getBytes(UTF_8)));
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
