package org.shardscope.app.monitor;

import java.io.IOException;
import java.nio.file.Path;
import javafx.scene.image.Image;
import org.shardscope.app.monitor.board.Board;
import org.shardscope.app.monitor.board.BoardCsv;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.picture.Png;
import org.shardscope.client.support.AtomicFile;

/** Saves what the charts show to a file that the user chooses. */
record Exports(Dialogs dialogs, Tasks tasks) {
    private interface Saving {
        void to(Path file) throws IOException;
    }

    void saveCsv(Board board) {
        save("csv", file -> AtomicFile.write(file, out -> BoardCsv.write(board, out)));
    }

    void savePng(Image picture) {
        save("png", file -> Png.write(picture, file));
    }

    private void save(String extension, Saving saving) {
        String name = "monitor-" + Figures.clock(System.currentTimeMillis(), "yyyy-MM-dd-HHmmss") + "." + extension;
        dialogs.saveFile("Export the charts", name)
                .ifPresent(file -> tasks.run(
                        () -> {
                            saving.to(file);
                            return file;
                        },
                        _ -> {},
                        failure -> dialogs.error("The charts were not exported", failure)));
    }
}
