from pathlib import Path


def test_the_notebook_runs_in_a_real_kernel(tmp_path, monkeypatch):
    import nbformat
    from nbclient import NotebookClient

    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    notebook = nbformat.read(Path(__file__).parents[1] / "docs" / "notebook.ipynb", as_version=4)
    NotebookClient(notebook, timeout=200, startup_timeout=200).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    printed = "".join(output.get("text", "") for output in outputs)
    assert "579" in printed and "success True" in printed and "hello from a notebook" in printed
    assert any("image/png" in output.get("data", {}) for output in outputs)
