package org.shardscope.engine.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * Reads and writes the VSchema messages as JSON. Protobuf's own JSON reader does not say where a mistake is, and this
 * one does.
 */
final class ProtoJson {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final JsonParser parser;

    private ProtoJson(JsonParser parser) {
        this.parser = parser;
    }

    /** Fills {@code builder}, and notes in {@code root} the line of each field. */
    static void read(String json, Message.Builder builder, VSchemaPath root) {
        try (JsonParser parser = parser(json)) {
            parser.nextToken();
            new ProtoJson(parser).message(builder, root);
            if (parser.nextToken() != null) {
                root.foundOnLine(parser.currentLocation().getLineNr());
                throw root.mistake("there is more text after the closing brace");
            }
        } catch (JsonProcessingException e) {
            if (e.getLocation() != null) {
                root.foundOnLine(e.getLocation().getLineNr());
            }
            throw root.mistake("not valid JSON: " + e.getOriginalMessage().replaceAll("(?s) \\(start marker.*", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Whether the text is a JSON object with one of these fields. */
    static boolean hasField(String json, String... names) {
        try (JsonParser parser = parser(json)) {
            JsonNode tree = JSON.readTree(parser);
            return tree != null && Stream.of(names).anyMatch(tree::has);
        } catch (IOException e) {
            return Stream.of(names).anyMatch(name -> json.contains('"' + name + '"'));
        }
    }

    /** Whether the text is a JSON object, and one of its values is an object with one of these fields. */
    static boolean hasInnerField(String json, String... names) {
        try (JsonParser parser = parser(json)) {
            return JSON.readTree(parser) instanceof ObjectNode tree
                    && tree.valueStream().anyMatch(value -> Stream.of(names).anyMatch(value::has));
        } catch (IOException e) {
            return false;
        }
    }

    static String write(Message message) {
        return tree(message).toPrettyString();
    }

    /** Given bytes, Jackson skips a byte order mark. */
    private static JsonParser parser(String json) throws IOException {
        return JSON.createParser(json.getBytes(UTF_8));
    }

    private void message(Message.Builder builder, VSchemaPath place) throws IOException {
        expect(JsonToken.START_OBJECT, "an object", place);
        List<FieldDescriptor> fields = builder.getDescriptorForType().getFields();
        Set<String> seen = new HashSet<>();
        for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
            FieldDescriptor field = field(fields, name, place);
            VSchemaPath inner = enter(place, field.getName(), seen);
            if (parser.nextToken() == JsonToken.VALUE_NULL) {
                continue;
            }
            if (field.isMapField()) {
                map(builder, field, inner);
            } else if (field.isRepeated()) {
                expect(JsonToken.START_ARRAY, "a list", inner);
                for (int i = 0; parser.nextToken() != JsonToken.END_ARRAY; i++) {
                    builder.addRepeatedField(field, value(builder, field, here(inner.at(i))));
                }
            } else {
                builder.setField(field, value(builder, field, inner));
            }
        }
    }

    private FieldDescriptor field(List<FieldDescriptor> fields, String name, VSchemaPath parent) {
        List<String> names = fields.stream().map(FieldDescriptor::getName).toList();
        return fields.stream()
                .filter(field ->
                        field.getName().equals(name) || field.getJsonName().equals(name))
                .findFirst()
                .orElseThrow(() -> here(parent.at(name)).unknown("field", name, names));
    }

    private void map(Message.Builder builder, FieldDescriptor field, VSchemaPath place) throws IOException {
        expect(JsonToken.START_OBJECT, "an object", place);
        FieldDescriptor keyField = field.getMessageType().findFieldByName("key");
        FieldDescriptor valueField = field.getMessageType().findFieldByName("value");
        Set<String> seen = new HashSet<>();
        for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
            VSchemaPath inner = enter(place, key, seen);
            parser.nextToken();
            Message.Builder entry = builder.newBuilderForField(field).setField(keyField, key);
            builder.addRepeatedField(
                    field,
                    entry.setField(valueField, value(entry, valueField, inner)).build());
        }
    }

    private Object value(Message.Builder parent, FieldDescriptor field, VSchemaPath place) throws IOException {
        String text = parser.getText();
        switch (field.getJavaType()) {
            case MESSAGE -> {
                Message.Builder child = parent.newBuilderForField(field);
                message(child, place);
                return child.build();
            }
            case STRING -> {
                expect(JsonToken.VALUE_STRING, "a string in double quotes", place);
                return text;
            }
            case BOOLEAN -> {
                if (parser.currentToken() != JsonToken.VALUE_TRUE) {
                    expect(JsonToken.VALUE_FALSE, "true or false", place);
                }
                return parser.getBooleanValue();
            }
            case ENUM -> {
                List<EnumValueDescriptor> values = field.getEnumType().getValues();
                return values.stream()
                        .filter(value -> value.getName().equals(text) || text.equals("" + value.getNumber()))
                        .findFirst()
                        .orElseThrow(() -> place.unknown(
                                "value",
                                text,
                                values.stream()
                                        .map(EnumValueDescriptor::getName)
                                        .toList()));
            }
            case INT -> {
                if (!text.matches("-?[0-9]{1,9}")) {
                    throw place.mistake("expected a whole number, not " + text);
                }
                return Integer.valueOf(text);
            }
            default -> throw place.mistake("this field is not supported");
        }
    }

    private VSchemaPath enter(VSchemaPath parent, String name, Set<String> seen) {
        VSchemaPath place = here(parent.at(name));
        if (!seen.add(name)) {
            throw place.mistake("'%s' is given twice".formatted(name));
        }
        return place;
    }

    private VSchemaPath here(VSchemaPath place) {
        place.foundOnLine(parser.currentTokenLocation().getLineNr());
        return place;
    }

    private void expect(JsonToken token, String what, VSchemaPath place) throws IOException {
        if (parser.currentToken() != token) {
            throw place.mistake("expected %s, not %s".formatted(what, Objects.toString(parser.getText(), "nothing")));
        }
    }

    private static ObjectNode tree(Message message) {
        ObjectNode object = JSON.createObjectNode();
        message.getAllFields().forEach((field, value) -> {
            if (field.isMapField()) {
                Map<String, JsonNode> sorted = new TreeMap<>();
                for (Object item : (List<?>) value) {
                    Message entry = (Message) item;
                    List<FieldDescriptor> parts = entry.getDescriptorForType().getFields();
                    sorted.put((String) entry.getField(parts.getFirst()), node(entry.getField(parts.getLast())));
                }
                object.putObject(field.getName()).setAll(sorted);
            } else if (value instanceof List<?> items) {
                ArrayNode array = object.putArray(field.getName());
                items.forEach(item -> array.add(node(item)));
            } else {
                object.set(field.getName(), node(value));
            }
        });
        return object;
    }

    private static JsonNode node(Object value) {
        return switch (value) {
            case Message message -> tree(message);
            case EnumValueDescriptor constant -> JSON.valueToTree(constant.getName());
            default -> JSON.valueToTree(value);
        };
    }
}
