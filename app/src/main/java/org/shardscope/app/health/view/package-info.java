/** The Health screen. */
@NullMarked
package org.shardscope.app.health.view;

import org.jspecify.annotations.NullMarked;
