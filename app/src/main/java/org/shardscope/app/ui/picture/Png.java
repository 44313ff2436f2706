package org.shardscope.app.ui.picture;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.io.IOException;
import java.nio.file.Path;
import javafx.scene.image.Image;
import javafx.scene.image.PixelFormat;
import javax.imageio.ImageIO;
import org.shardscope.client.support.AtomicFile;

/** Writes what a node's snapshot holds. It is slow, and works on any thread. */
public final class Png {
    private Png() {}

    public static void write(Image picture, Path file) throws IOException {
        BufferedImage image = pixels(picture);
        AtomicFile.writeBytes(file, out -> ImageIO.write(image, "png", out));
    }

    public static BufferedImage pixels(Image picture) {
        int width = (int) picture.getWidth();
        int height = (int) picture.getHeight();
        BufferedImage image = new BufferedImage(width, height, BufferedImage.TYPE_INT_RGB);
        int[] pixels = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
        picture.getPixelReader().getPixels(0, 0, width, height, PixelFormat.getIntArgbInstance(), pixels, 0, width);
        return image;
    }
}
