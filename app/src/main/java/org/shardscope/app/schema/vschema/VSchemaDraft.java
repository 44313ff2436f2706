package org.shardscope.app.schema.vschema;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.app.catalog.UsableVSchema;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.catalog.VSchemaText;
import vschema.Vschema;

/**
 * What an edited text comes to.
 *
 * @param vschema empty if the text is no VSchema at all
 * @param mistake the first that Shardscope finds, with its place. Where there is a VSchema, the cluster has the last word
 */
record VSchemaDraft(Optional<Vschema.Keyspace> vschema, Optional<String> mistake, VSchemaChanges changes) {
    static final VSchemaDraft NONE = new VSchemaDraft(Optional.empty(), Optional.empty(), VSchemaChanges.NONE);

    private static final Pattern LINE = Pattern.compile("\\(line (\\d{1,9})\\): ");

    /** A file that a vindex names lies on the gateway's machine, so it is read only if that is this one. */
    static VSchemaDraft of(String text, Vschema.Keyspace original, boolean onThisMachine) {
        Optional<Vschema.Keyspace> vschema = Optional.empty();
        Optional<String> mistake = Optional.empty();
        try {
            vschema = Optional.of(VSchemaText.read(text));
            if (onThisMachine
                    || UsableVSchema.fileOf(vschema.get().getVindexesMap()).isEmpty()) {
                VSchema.parse(text);
            }
        } catch (VSchemaException e) {
            mistake = Optional.of(e.getMessage());
        }
        return new VSchemaDraft(
                vschema,
                mistake,
                vschema.map(edited -> VSchemaChanges.between(original, edited)).orElse(VSchemaChanges.NONE));
    }

    /** Counted from 1; 0 if there is none. */
    int lineOfMistake() {
        return mistake.map(LINE::matcher)
                .filter(Matcher::find)
                .map(line -> Integer.parseInt(line.group(1)))
                .orElse(0);
    }
}
