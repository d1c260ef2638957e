// The viewer's colours and font. index.html adds PIECES and NAMED, which are those of the pictures.

const FONT = "system-ui, sans-serif";
const INK = "#0c0e14";
const LABEL = "#a0a9ba";
const BORDER = "#7e879a";
const FOCUS = "#46c8ff";
const SLICE = "#5a82ff";
const MARKER = "#fe00fe";
const FAINT = "#ff468c";
const SQUARES = ["#424856", "#4e5564"];
const CLAY = [186, 194, 212];
const WHOLE = [132, 141, 160];

const cssColor = ([red, green, blue], opacity = 1) => `rgb(${red} ${green} ${blue} / ${opacity})`;
const cycled = (colors, index) => colors[index % colors.length];
