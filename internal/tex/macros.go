package tex

// Macros returns the notation of the course. Each quantity has one colour, set by \tone.
func Macros() map[string]string {
	return map[string]string{
		`\tone`: `\htmlClass{t-#1}{#2}`,

		// Entries, with their index as argument.
		`\s`:  `\tone{s}{s_{#1}}`,
		`\yh`: `\tone{y}{\hat y_{#1}}`,
		`\yt`: `y^*_{#1}`,
		`\h`:  `\tone{h}{h_{#1}}`,
		`\dl`: `\tone{d}{\delta_{#1}}`,
		`\dh`: `\tone{d}{\delta^h_{#1}}`,

		// The rows of one example.
		`\vx`:  `\mathbf x`,
		`\vu`:  `\mathbf u`,
		`\vh`:  `\tone{h}{\mathbf h}`,
		`\vs`:  `\tone{s}{\mathbf s}`,
		`\vy`:  `\tone{y}{\hat{\mathbf y}}`,
		`\vt`:  `\mathbf y^*`,
		`\vb`:  `\mathbf b`,
		`\vd`:  `\tone{d}{\boldsymbol\delta}`,
		`\vdh`: `\tone{d}{\boldsymbol\delta^h}`,

		// The matrices of a batch.
		`\mH`:  `\tone{h}{H}`,
		`\mS`:  `\tone{s}{S}`,
		`\mY`:  `\tone{y}{\hat Y}`,
		`\mD`:  `\tone{d}{\Delta}`,
		`\mDh`: `\tone{d}{\Delta^h}`,

		`\cs`:   `{c^*}`,
		`\Loss`: `\mathcal L`,
		`\T`:    `^{\top}`,
		`\pd`:   `\frac{\partial #1}{\partial #2}`,
		// KaTeX's fonts have no double-struck 1.
		`\ind`: `\html@mathml{1\kern-0.25em\mathrm{l}}{\char"1D7D9}[#1]`,
	}
}
