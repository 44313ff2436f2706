package org.shardscope.app.operations.workflow;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.admin.workflow.CopyOptions;
import org.shardscope.client.admin.workflow.CopyOptions.OnDdl;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.topology.TabletType;

/** The fields that end each new workflow's form: its name, and how its streams read. */
final class CopyFields {
    private final FormField.Text name;
    private final FormField.Check more;
    private final FormField.Text cells;
    private final FormField.Choice<List<TabletType>> tablets;
    private final FormField.Choice<OnDdl> onDdl;

    /** Which options the cluster takes for the workflow. */
    enum Offered {
        NONE,
        SOURCES,
        SOURCES_AND_DDL
    }

    CopyFields(FormModel form, String label, String initialName, Offered offered) {
        name = form.text("workflow-name", label, initialName);
        more = form.check("copy-options", "Choose how the source is read", false);
        cells = form.text("copy-cells", "From cells", "", "Each target's own cell");
        tablets = form.choice(
                "copy-tablets",
                "From tablets",
                List.of(
                        CopyOptions.USUAL.tablets(),
                        List.of(TabletType.RDONLY, TabletType.REPLICA, TabletType.PRIMARY),
                        List.of(TabletType.RDONLY, TabletType.REPLICA),
                        List.of(TabletType.RDONLY),
                        List.of(TabletType.REPLICA),
                        List.of(TabletType.PRIMARY)),
                types -> types.stream()
                                .map(type -> type.name().toLowerCase(Locale.ROOT))
                                .collect(Collectors.joining(", else "))
                        + (types.size() == 1 ? " only" : ""));
        onDdl = form.choice("copy-ddl", "On DDL", List.of(OnDdl.values()), CopyFields::words);
        more.shownProperty().set(offered != Offered.NONE);
        cells.shownProperty().bind(more.valueProperty());
        tablets.shownProperty().bind(more.valueProperty());
        onDdl.shownProperty().bind(more.valueProperty().map(on -> on && offered == Offered.SOURCES_AND_DDL));
    }

    private static String words(OnDdl choice) {
        return switch (choice) {
            case IGNORE -> "Go on, and leave the target as it is";
            case STOP -> "Stop the workflow";
            case EXEC -> "Run it on the target too";
            case EXEC_IGNORE -> "Run it on the target, and go on if it fails";
        };
    }

    static List<String> cells(FormField.Text field) {
        return Splitter.on(CharMatcher.anyOf(", ")).omitEmptyStrings().splitToList(field.get());
    }

    void suggestName(String text) {
        name.set(text);
    }

    String name() throws InvalidEntry {
        String entered = name.name();
        name.require(!Flow.isReverse(entered), "A name that ends in _reverse is kept for a workflow's way back.");
        return entered;
    }

    CopyOptions options() throws InvalidEntry {
        return more.get() ? new CopyOptions(cells(cells), tablets.chosen(), onDdl.chosen()) : CopyOptions.USUAL;
    }

    /** For the audit log too; empty for the usual options. */
    static String describe(CopyOptions options) {
        return options.equals(CopyOptions.USUAL)
                ? ""
                : " It reads %s tablets in %s, with on-ddl %s."
                        .formatted(
                                options.tablets().stream().map(Enum::name).collect(Collectors.joining(" or ")),
                                options.cells().isEmpty() ? "each target's cell" : String.join(", ", options.cells()),
                                options.onDdl());
    }
}
