package org.shardscope.app.testing;

import static org.awaitility.Awaitility.await;

import com.google.common.base.Strings;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.geometry.BoundingBox;
import javafx.geometry.Bounds;
import javafx.scene.AccessibleAttribute;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.Scene;
import javafx.scene.control.ButtonBar;
import javafx.scene.control.Cell;
import javafx.scene.control.Control;
import javafx.scene.control.Label;
import javafx.scene.control.Labeled;
import javafx.scene.control.ScrollBar;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TabPane;
import javafx.scene.control.TableColumn;
import javafx.scene.control.TableView;
import javafx.scene.control.TitledPane;
import javafx.scene.control.ToolBar;
import javafx.scene.control.TreeCell;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javafx.scene.layout.Region;
import javax.imageio.ImageIO;
import org.awaitility.core.ConditionTimeoutException;
import org.fxmisc.richtext.CodeArea;
import org.testfx.util.WaitForAsyncUtils;

/**
 * What a designer would send back: text that is cut, a control that sticks out of its place or lies over another, and
 * one that a screen reader has no name for. A long text may be cut in a row of data, or where a tooltip has all of it.
 */
public final class LayoutFaults {
    /** Aliases, times and states are shorter than this. */
    private static final int LONG_TEXT = 25;

    private static final Duration SETTLING = Duration.ofSeconds(2);
    private static final double SLACK = 1.5;
    private static final double LEAST_STATEMENT_WIDTH = 150;

    private final Set<String> faults = new LinkedHashSet<>();
    private final Map<Node, Bounds> placed = new LinkedHashMap<>();

    private LayoutFaults() {}

    /** In a window or a dialog. Off the JavaFX thread, it gives columns and dialogs time to take their size. */
    public static List<String> in(Scene scene) {
        if (!Platform.isFxApplicationThread()) {
            Callable<List<String>> look = () -> WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(() -> in(scene)));
            try {
                return await().pollDelay(Duration.ZERO)
                        .atMost(SETTLING)
                        .dontCatchUncaughtExceptions()
                        .until(look, List::isEmpty);
            } catch (ConditionTimeoutException _) {
                return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(() -> in(scene)));
            }
        }
        scene.getRoot().applyCss();
        scene.getRoot().layout();
        LayoutFaults search = new LayoutFaults();
        Bounds all = new BoundingBox(0, 0, scene.getWidth(), scene.getHeight());
        search.visit(scene.getRoot(), all, all, false);
        return List.copyOf(search.faults);
    }

    /** Saves a picture as NAME.png, if the property {@code screenshots} names a folder. */
    public static void photograph(Scene scene, String name) {
        String folder = System.getProperty("screenshots");
        if (folder != null) {
            Image image = WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(() -> scene.snapshot(null)));
            int width = (int) image.getWidth();
            int height = (int) image.getHeight();
            int[] pixels = new int[width * height];
            image.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
            BufferedImage picture = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
            picture.setRGB(0, 0, width, height, pixels, 0, width);
            try {
                Path file = Files.createDirectories(Path.of(folder)).resolve(name.replaceAll("\\W+", "-") + ".png");
                ImageIO.write(picture, "png", file.toFile());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    /**
     * @param room where the node must lie
     * @param sight the part of that which is not scrolled away
     * @param part the node belongs to a control's skin or cells
     */
    private void visit(Node node, Bounds room, Bounds sight, boolean part) {
        if (!node.isVisible() || node.getOpacity() == 0 || (node instanceof Cell<?> cell && cell.isEmpty())) {
            return;
        }
        Bounds box = node.localToScene(node.getLayoutBounds());
        if (node instanceof Labeled label && isCut(label)) {
            faults.add(name(node) + " is cut");
        }
        if (node instanceof TableView<?> table
                && !table.getColumnResizePolicy().equals(TableView.UNCONSTRAINED_RESIZE_POLICY)
                && table.getVisibleLeafColumns().stream()
                                .mapToDouble(TableColumn::getWidth)
                                .sum()
                        > box.getWidth() + SLACK) {
            faults.add(name(node) + " has columns out of sight");
        }
        // Statements are whatever was sampled, so their column is judged and not its cells.
        if (node instanceof TableView<?> table
                && table.getVisibleLeafColumns().stream()
                        .anyMatch(column -> column.getStyleClass().contains("statement")
                                && column.getWidth() < LEAST_STATEMENT_WIDTH)) {
            faults.add(name(node) + " has too little room for a statement");
        }
        if (node.getStyleClass().contains("control-buttons-tab") && box.getWidth() > 1) {
            faults.add(name(node.getParent().getParent()) + " has tabs out of sight");
        }
        boolean holder = node instanceof ScrollPane
                || node instanceof SplitPane
                || node instanceof TabPane
                || node instanceof TitledPane
                || node instanceof ButtonBar
                || node instanceof ToolBar;
        boolean leaf = !holder && (node instanceof Control || node instanceof CodeArea);
        if (leaf && !part && !(node instanceof ScrollBar) && !isBlank(node)) {
            place(node, box, room, sight);
        }
        if (!part && !holder && node.isFocusTraversable() && !hasName(node)) {
            faults.add(name(node) + " has no accessible name");
        }
        if (!(node instanceof Parent parent)) {
            return;
        }
        // What is clipped scrolls, and may be larger than its place.
        boolean scrolls = (node.getClip() != null
                        || (node.getParent() != null
                                && node.getParent().getStyleClass().contains("viewport")))
                && !node.getStyleClass().contains("tab-content-area")
                && !(node.getParent() instanceof SplitPane);
        Bounds inner = scrolls || !(node instanceof Region) ? new BoundingBox(-1e9, -1e9, 2e9, 2e9) : common(room, box);
        for (Node child : parent.getChildrenUnmodifiable()) {
            // A readout or a focus ring lies over the rest on purpose.
            if (part || leaf || child.isManaged() || !child.isMouseTransparent()) {
                visit(
                        child,
                        inner,
                        node.getClip() == null ? sight : common(sight, box),
                        part || leaf || node.getStyleClass().contains("tab-header-area"));
            }
        }
    }

    private void place(Node node, Bounds box, Bounds room, Bounds sight) {
        Bounds inside = common(box, room);
        if (inside.getWidth() < box.getWidth() - SLACK || inside.getHeight() < box.getHeight() - SLACK) {
            faults.add(name(node) + " sticks out of its place");
        } else if (!(node instanceof Label) && (box.getWidth() < 1 || box.getHeight() < 1)) {
            faults.add(name(node) + " has no room");
        }
        Bounds seen = common(box, sight);
        placed.forEach((other, itsBox) -> {
            Bounds both = common(seen, itsBox);
            if (both.getWidth() > SLACK && both.getHeight() > SLACK) {
                faults.add(name(node) + " overlaps " + name(other));
            }
        });
        placed.put(node, seen);
    }

    private static boolean isBlank(Node node) {
        return node instanceof Label label && Strings.isNullOrEmpty(label.getText()) && label.getGraphic() == null;
    }

    private static boolean isCut(Labeled label) {
        if (Strings.isNullOrEmpty(label.getText())
                || !label.isTextTruncated()
                || (label instanceof Cell<?> && label.getStyleClass().contains("statement"))) {
            return false;
        }
        // A tree's names are as long as the user made them, and its divider can be dragged.
        if (ancestry(label).anyMatch(node -> node instanceof TreeCell<?> cell && cell.getTooltip() != null)) {
            return false;
        }
        boolean mayBe = label.getTooltip() != null || ancestry(label).anyMatch(Cell.class::isInstance);
        return !mayBe || label.getText().length() < LONG_TEXT;
    }

    private static boolean hasName(Node node) {
        return !Strings.isNullOrEmpty(node.getAccessibleText())
                || (node instanceof Labeled label && !Strings.isNullOrEmpty(label.getText()))
                || node.queryAccessibleAttribute(AccessibleAttribute.LABELED_BY) != null;
    }

    private static Stream<Node> ancestry(Node node) {
        return Stream.iterate(node, Objects::nonNull, Node::getParent);
    }

    private static Bounds common(Bounds one, Bounds other) {
        double x = Math.max(one.getMinX(), other.getMinX());
        double y = Math.max(one.getMinY(), other.getMinY());
        return new BoundingBox(
                x,
                y,
                Math.max(0, Math.min(one.getMaxX(), other.getMaxX()) - x),
                Math.max(0, Math.min(one.getMaxY(), other.getMaxY()) - y));
    }

    private static String name(Node node) {
        return node.getTypeSelector()
                + (node instanceof Labeled label ? " “" + label.getText() + "”" : "")
                + ancestry(node)
                        .map(Node::getId)
                        .filter(id -> id != null && !id.equals("virtual-flow"))
                        .findFirst()
                        .map(id -> " at #" + id)
                        .orElse("");
    }
}
