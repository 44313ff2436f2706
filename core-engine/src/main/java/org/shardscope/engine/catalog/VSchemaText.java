package org.shardscope.engine.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.Message;
import java.io.UncheckedIOException;
import vschema.Vschema;

/** A VSchema as JSON, whatever it means. Another cluster's may use vindexes that {@link VSchema} does not have. */
public final class VSchemaText {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final DefaultIndenter INDENT = new DefaultIndenter("  ", "\n");
    private static final DefaultPrettyPrinter LAYOUT = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator(""))
            .withObjectIndenter(INDENT)
            .withArrayIndenter(INDENT);

    private VSchemaText() {}

    /** Throws {@link VSchemaException} only for bad JSON, an unknown field or a value of the wrong type. */
    public static Vschema.Keyspace read(String json) {
        Vschema.Keyspace.Builder builder = Vschema.Keyspace.newBuilder();
        ProtoJson.read(json, builder, VSchemaPath.root());
        return builder.build();
    }

    /** A VSchema or a part of one, with a value a line and its names in order. */
    public static String write(Message message) {
        try {
            return JSON.writer(LAYOUT).writeValueAsString(JSON.readTree(ProtoJson.write(message)));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
