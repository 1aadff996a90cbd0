-- Run by test_neovim.py in a copy of the example project. Any error makes Neovim exit with status 1.

local PATIENCE_MS = 240000

local function screen()
  vim.cmd("redraw!")
  local rows = {}
  for row = 1, vim.o.lines do
    local cells = {}
    for column = 1, vim.o.columns do
      cells[column] = vim.fn.screenstring(row, column)
    end
    rows[row] = table.concat(cells):gsub("%s+$", "")
  end
  return table.concat(rows, "\n")
end

local function wait_for(what, condition)
  local result
  local met = vim.wait(PATIENCE_MS, function()
    result = condition()
    return result and true or false
  end, 200)
  assert(met, ("Waited in vain for %s. The screen:\n%s"):format(what, screen()))
  return result
end

local function diagnostic(buffer, message)
  return vim.iter(vim.diagnostic.get(buffer)):find(function(each)
    return each.message == message
  end)
end

local function text_of(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function go_to(buffer, message)
  local mark = wait_for(message, function()
    return diagnostic(buffer, message)
  end)
  vim.api.nvim_win_set_cursor(0, { mark.lnum + 1, mark.col })
  return mark
end

-- Stands in for the user, in the question about trust and in the menu of code actions.
local wanted_choice = "Trust"
vim.ui.select = function(items, options, on_choice)
  local labels = vim.tbl_map(options.format_item or tostring, items)
  for index, label in ipairs(labels) do
    if vim.startswith(label, wanted_choice) then
      return on_choice(items[index], index)
    end
  end
  error(("%s is not among %s"):format(wanted_choice, vim.inspect(labels)))
end

local function generate(action, test_file)
  wanted_choice = action
  vim.lsp.buf.code_action()
  wait_for(test_file .. " to be shown", function()
    return vim.fs.basename(vim.api.nvim_buf_get_name(0)) == test_file
  end)
end

vim.cmd("filetype on")

-- Opening a file marks the very condition, with a sign and a hint.
vim.cmd.edit("src/main/java/railway/Fares.java")
local fares = vim.api.nvim_get_current_buf()
local UNDER_18 = "`age < 18` is never true in tests"
local mark = go_to(fares, UNDER_18)
assert(vim.api.nvim_buf_get_text(fares, mark.lnum, mark.col, mark.end_lnum, mark.end_col, {})[1] == "age < 18")
wait_for("the sign and the hint", function()
  return screen():find("\nI +if %(age < 18 never true %) {")
end)

-- An edit makes the mark stale, and saving makes it fresh.
vim.api.nvim_buf_set_lines(fares, mark.lnum - 1, mark.lnum, false, { "        int full = CENTS_PER_KM * km;" })
go_to(fares, UNDER_18 .. " (stale)")
vim.cmd.write()
go_to(fares, UNDER_18)

-- Hover gives the path, the inputs and the outcome.
wait_for("inputs in the hover", function()
  local position = vim.lsp.util.make_position_params(0, vim.lsp.get_clients()[1].offset_encoding)
  local reply = (vim.lsp.buf_request_sync(fares, "textDocument/hover", position, PATIENCE_MS) or {})[1]
  return reply and reply.result and reply.result.contents.value:find("Inputs")
end)
vim.lsp.buf.hover()
local window = wait_for("the hover's window", function()
  return vim.b[fares].lsp_floating_preview
end)
local hover = text_of(vim.api.nvim_win_get_buf(window))
assert(hover:find("Path: .*age < 18: true.*Inputs: .*age = %-?%d+.*Then: .*returns %d+"), hover)
vim.api.nvim_win_close(window, true)

-- The code action adds to the existing class, and saving that takes the mark away.
generate("Generate test for this branch", "FaresTest.java")
assert(vim.bo.modified, "the new test is left for the user to save")
for _, part in ipairs({ "@Intent", "@Path", "@State", "// Arrange", "// Act", "// Assert" }) do
  assert(text_of(0):find(part, 1, true), part .. " is missing from\n" .. text_of(0))
end
assert(diagnostic(fares, UNDER_18), "the mark stays until the test is saved")
vim.cmd.write()
wait_for("the mark to go", function()
  return diagnostic(fares, "`age >= 65` is never true in tests") and not diagnostic(fares, UNDER_18)
end)

-- A class with no tests gets a new test class, which for Neovim the server writes itself.
vim.cmd.edit("src/main/java/railway/TicketNumbers.java")
local numbers = vim.api.nvim_get_current_buf()
go_to(numbers, "No test calls `isValid`")
generate("Generate tests for method", "TicketNumbersTest.java")
wait_for("all marks to go", function()
  return #vim.diagnostic.get(numbers) == 0
end)

io.stdout:write("The end.")
