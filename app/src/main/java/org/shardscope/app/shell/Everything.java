package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.client.sql.SqlFailure;

/** Gathers what the palette offers: the commands of every screen, the connections, the tablets and the tables. */
final class Everything {
    private static final System.Logger LOG = System.getLogger(Everything.class.getName());

    private final WindowNavigation navigation;
    private final List<Command> ofWindow;

    Everything(WindowNavigation navigation, List<Command> ofWindow) {
        this.navigation = navigation;
        this.ofWindow = ofWindow;
    }

    /** Opens the palette at once. Screens that have to be built, and the tables, follow while the user types. */
    void offer(CommandPalette palette, ScreenSet screens) {
        ConnectionSlot slot = navigation.connections().currentProperty().get();
        Destination here = navigation.placeProperty().get();
        List<Destination> others = Stream.of(Destination.values())
                .filter(place -> place != here && WindowNavigation.suits(place, slot.profile()))
                .toList();
        CommandPalette.Offer offer = palette.open();
        offer.add(here.icon(), screens.screen(here).commands().stream().map(command -> command.in(here.title())));
        others.forEach(place ->
                offer.add(place.icon(), Stream.of(Command.showing(place.title(), () -> screens.show(place)))));
        offer.add(Feather.COMMAND, ofWindow.stream());
        offer.add(
                Feather.LINK,
                navigation.connections().slots().stream()
                        .filter(other -> !other.equals(slot))
                        .map(other -> Command.showing(other.profile().name(), () -> navigation.switchTo(other))
                                .in("Connection")));
        offer.add(
                Feather.SERVER,
                slot.connection().stream()
                        .filter(connection -> connection.capabilities().sharded())
                        .flatMap(connection -> connection.topology().current().shards().stream())
                        .flatMap(shard -> shard.tablets().stream()
                                .map(tablet -> Command.showing(tablet.alias(), () -> screens.showTablet(shard, tablet))
                                        .in(shard.id() + " "
                                                + tablet.type().name().toLowerCase(Locale.ROOT))
                                        .in("Tablet"))));
        addInTurn(offer, screens, others.iterator());
    }

    /** One screen at a time, so that keys are taken in between. */
    private void addInTurn(CommandPalette.Offer offer, ScreenSet screens, Iterator<Destination> places) {
        navigation.tasks().foreground().execute(() -> {
            if (!offer.stands()) {
                return;
            }
            if (!places.hasNext()) {
                screens.schema()
                        .ifPresent(schema -> navigation
                                .tasks()
                                .run(
                                        () -> tables(schema, screens),
                                        tables -> offer.add(Feather.GRID, tables.stream()),
                                        failure -> LOG.log(
                                                System.Logger.Level.DEBUG, "The palette has no tables", failure)));
                return;
            }
            Destination place = places.next();
            offer.add(
                    place.icon(),
                    screens.screen(place).commands().stream()
                            .map(command ->
                                    command.behind(() -> screens.show(place)).in(place.title())));
            addInTurn(offer, screens, places);
        });
    }

    private static List<Command> tables(SchemaSource schema, ScreenSet screens) throws SqlFailure {
        List<Command> commands = new ArrayList<>();
        for (String keyspace : schema.keyspaces()) {
            if (SchemaCatalog.isSystem(keyspace)) {
                continue;
            }
            try {
                schema.tables(keyspace)
                        .forEach(table -> commands.add(
                                Command.showing(table.name(), () -> screens.openTable(keyspace, table.name()))
                                        .in(keyspace)
                                        .in("Table")));
            } catch (SqlFailure e) {
                LOG.log(System.Logger.Level.DEBUG, "The palette has no tables of " + keyspace, e);
            }
        }
        return commands;
    }
}
