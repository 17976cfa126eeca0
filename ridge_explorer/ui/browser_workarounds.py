"""What works around BokehJS through its private parts. Each can go when they mend it."""

from ridge_explorer.ui.workarounds import Script


class BrowserWorkarounds(Script):
    """It has nothing to show. Put one on the page, before any plot."""

    _esm = """
    // Bokeh lays out every plot of every page again whenever any text or plot changes. CSS decides
    // where each "card" is, so a change inside one need go no further, and a hidden "page" need
    // not be laid out at all.
    function layOutLocally(view) {
      let base = view
      while (!Object.hasOwn(base, "layoutable_views")) base = Object.getPrototypeOf(base)
      const is = ({model}, kind) => model.css_classes.includes(kind)
      const {compute_layout, invalidate_layout, _after_resize} = base
      const {get} = Object.getOwnPropertyDescriptor(base, "layoutable_views")
      Object.defineProperty(base, "layoutable_views", {
        get() { return get.call(this).filter((part) => part.model.visible || !is(part, "page")) },
      })
      base.compute_layout = function () {
        if (!is(this, "card") || !this.bbox.height) return compute_layout.call(this)
        // A card that was built while hidden can be resized before its plot has a layout.
        if (this.child_views.some((part) => part.model.type == "Figure" && !part.layout))
          this.update_layout()
        this.measure_layout()
        this.update_bbox()
        this._compute_layout()
        this.after_layout()
      }
      // One message from the server needs one layout of the whole page, however much it changes.
      const {document: doc} = view.model, {apply_json_patch} = doc
      let patching = false, stale = false
      doc.apply_json_patch = function (...parts) {
        patching = true
        try { return apply_json_patch.apply(this, parts) } finally {
          patching = false
          if (stale) view.root.invalidate_layout()
          stale = false
        }
      }
      base.invalidate_layout = function () {
        if (patching && this.parent?.is_root) return void (stale = true)
        if (!is(this, "card") || !this.bbox.height) return invalidate_layout.call(this)
        const bare = !this.layout
        this.update_layout()
        // The layouts around a card list it only while it has a plot.
        bare == !this.layout ? this.compute_layout() : invalidate_layout.call(this)
      }
      // A widget or a text has nothing to lay out, and the plots notice their own new sizes.
      base._after_resize = function () {
        if (this.layout || this.is_layout_root) _after_resize.call(this)
      }
      // A legend would repaint its plot on first seeing its own size, though there is room for it.
      const {LegendView} = Bokeh.require("models/annotations/legend")
      const {request_layout} = LegendView.prototype
      LegendView.prototype.request_layout = function () {
        this.update_position()
        if (this.layout?.has_size_changed() ?? true) request_layout.call(this)
      }
      // A plot can miss a resize when a layout around it is measured first, and then overflows.
      setInterval(() => {
        for (const view of Bokeh.index.all_views()) {
          if (view.model.type != "Figure") continue
          const {bbox} = view, drawn = view.canvas_view.bbox
          const off = Math.hypot(bbox.width - drawn.width, bbox.height - drawn.height)
          if (off > 2 && bbox.height && view.el.offsetParent) view.compute_layout()
        }
      }, 400)
    }

    // A colour bar raises if it is restyled before its first layout, as on a tab left early.
    function restyleHiddenBars() {
      const bar = Bokeh.require("models/annotations/color_bar").ColorBarView.prototype
      for (const name of ["_apply_axis_properties", "_apply_title_properties"]) {
        const apply = bar[name]
        bar[name] = function () {
          const {layout} = this
          this.layout ??= {}
          try { apply.call(this) } finally { this.layout = layout }
        }
      }
    }

    function skipNeedlessWork() {
      // Each tick label would ask for CSS variables that nobody sets, and for the size of an "em",
      // which no plot uses. Either question restyles the page.
      Bokeh.require("core/visuals/visual").VisualProperties.prototype._get_css_value = () => ""
      const {PlotView} = Bokeh.require("models/plots/plot_canvas")
      Object.defineProperty(PlotView.prototype, "base_font_size", {value: 13})
      // So would giving a style sheet the text that it has, as a legend does at each paint.
      const sheet = Bokeh.require("core/dom").InlineStyleSheet.prototype, {_update} = sheet
      sheet._update = function (css) { if (css != this.css) _update.call(this, css) }
      // A colour bar would be drawn and laid out anew whenever its dots move.
      const bar = Bokeh.require("models/annotations/color_bar").ColorBarView.prototype
      const {_metrics_changed} = bar
      bar._metrics_changed = function () {
        const {low, high, palette, tags, metrics} = this.color_mapper
        const shown = [low, high, palette, tags, metrics.min, metrics.max]
        if (shown.some((part, k) => !Object.is(part, this.shown?.[k]))) _metrics_changed.call(this)
        this.shown = shown
      }
    }

    // Bokeh moves the canvas to each dot and back, and spells out its colour anew.
    function paintDotsQuickly() {
      const {prototype: scatter} = Bokeh.require("models/glyphs/scatter").ScatterView
      const {_paint} = scatter
      scatter._paint = function (ctx, indices, data) {
        const {sx, sy, size, marker} = {...this, ...data}, {fill, line, hatch} = this.visuals
        if (marker.value != "circle" || line.doit || hatch.doit)
          return _paint.call(this, ctx, indices, data)
        for (const i of indices) {
          ctx.beginPath()
          ctx.arc(sx[i], sy[i], size.get(i) / 2, 0, 2 * Math.PI)
          fill.apply(ctx, i)
        }
      }
      const {color2css} = Bokeh.require("core/util/color"), spelt = new Map()
      Bokeh.require("core/visuals/fill").FillVector.prototype.set_vectorize = function (ctx, i) {
        const colour = this.fill_color.get(i), alpha = this.fill_alpha.get(i)
        if (spelt.get(colour)?.[0] !== alpha) spelt.set(colour, [alpha, color2css(colour, alpha)])
        ctx.fillStyle = spelt.get(colour)[1]
      }
    }

    export function render({view}) {
      layOutLocally(view)
      restyleHiddenBars()
      skipNeedlessWork()
      paintDotsQuickly()
      // A button that is held for 0.3 s before the mouse moves would never start a drag.
      Bokeh.require("core/ui_gestures").UIGestures.press_threshold = 2 ** 30
      // Material's font comes in parts that would load one by one, and each lay out the page again.
      for (const weight of [400, 500, 700]) document.fonts.load(`${weight} 1em Roboto`)
    }
    """
