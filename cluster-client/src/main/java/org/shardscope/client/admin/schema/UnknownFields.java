package org.shardscope.client.admin.schema;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Keeps the fields of a newer Vitess, which have no name here and so cannot pass through JSON. */
final class UnknownFields {
    /** The fields that tell the items of a list apart: a map's key, and a column's or a column vindex's name. */
    private static final List<String> IDENTIFYING = List.of("key", "name");

    private UnknownFields() {}

    /** {@code edited}, with the unknown fields of every part of {@code original} that it still has. */
    static Message carryOver(Message original, Message edited) {
        Message.Builder result = edited.toBuilder().setUnknownFields(original.getUnknownFields());
        edited.getAllFields().forEach((field, value) -> {
            if (field.getJavaType() != FieldDescriptor.JavaType.MESSAGE) {
                return;
            }
            if (!field.isRepeated()) {
                result.setField(field, carryOver((Message) original.getField(field), (Message) value));
                return;
            }
            List<Object> unmatched = new ArrayList<>((List<?>) original.getField(field));
            result.clearField(field);
            for (Object each : (List<?>) value) {
                Message item = (Message) each;
                Optional<Object> before = unmatched.stream()
                        .filter(other -> identity((Message) other).equals(identity(item)))
                        .findFirst();
                before.ifPresent(unmatched::remove);
                result.addRepeatedField(
                        field,
                        before.map(other -> carryOver((Message) other, item)).orElse(item));
            }
        });
        return result.build();
    }

    private static Object identity(Message item) {
        for (String name : IDENTIFYING) {
            FieldDescriptor field = item.getDescriptorForType().findFieldByName(name);
            if (field != null) {
                return item.getField(field);
            }
        }
        return "";
    }
}
